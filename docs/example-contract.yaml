# overseer audit --contract example-contract.yaml
# Every key is optional. Commit the file before the work starts, or keep it outside the repository.
worker: auth-guard
domain: Authentication

# Whole paths from the repository's root. `*` crosses folders.
allowedFiles:
  - src/auth/*
  - test/auth/*
  - package.json # Naming a manifest allows new dependencies in it.

# Printed for you to judge.
acceptance:
  - An expired token gets a 401.
  - Five wrong passwords lock an account for 15 minutes.

# A list works too. With names, --prove runs only the commands whose name has "test" in it.
verify:
  build: npm run build
  lint: npm run lint
  test: npm test
timeout: 10m

forbidden:
  - API breakage
  - src/auth/keys/*

waivers:
  - rule: blanket-suppression
    files: src/auth/generated/*
    reason: The generator writes these.
