import assert from "node:assert/strict";
import { agentIn } from "../../../src/overseer/terminals/recognising/recognise";

const PATTERNS = [
  "aider",
  "goose session",
  "my-*-bot",
  "npm run agent*",
  "npx @shop/helper",
  "A=1 python bots/tidy.py",
  '"C:\\My Tools\\pilot.exe" chat',
  "pnpm run bot",
  "node *.agent.js",
];

const STARTS: Record<string, string[]> = {
  claude: [
    "claude",
    "  claude --resume",
    'claude "fix the --help text; then stop"',
    "claude -p 'update the docs' | tee log",
    "~/.local/bin/claude",
    "/opt/my\\ tools/claude -c",
    "'claude'",
    'cl"au"de',
    "npx -y @anthropic-ai/claude-code@latest",
    "npx --package @anthropic-ai/claude-code claude",
    "pnpm dlx @anthropic-ai/claude-code",
    "node /usr/lib/node_modules/@anthropic-ai/claude-code/cli.js",
    'A=1 B="two words" C=$(cat key) claude',
    "env -u DEBUG A=1 claude",
    "cd shop && claude",
    "(cd shop; claude) 2>&1",
    "sudo -u me nice -n 5 claude",
    "op run --env-file=.env -- claude",
    "bash -lc 'cd shop && claude'",
    "echo it's time; claude",
    "cd shop \\\n  && claude",
    "$(which claude) -c",
    "stdbuf -oL proxychains4 -q claude",
    "claude.cmd",
    "C:\\Users\\me\\AppData\\Roaming\\npm\\CLAUDE.EXE",
    '& "C:\\Program Files\\Claude\\claude.exe" --continue',
    "$env:A = '1'; .\\claude.ps1",
    'cd "C:\\shop\\"; claude',
    "cmd /c claude",
    'pwsh -NoProfile -Command "claude -c"',
  ],
  codex: ["codex", "codex resume --last", "bunx @openai/codex", "npm exec -- codex", "time codex exec 'go'"],
  gemini: [
    "gemini -m pro",
    "npx https://github.com/google-gemini/gemini-cli",
    "yarn dlx @google/gemini-cli",
    "node --max-old-space-size=900 /usr/bin/gemini",
  ],
  opencode: ["opencode .", "bun x opencode-ai@1", "timeout 1h opencode run hello"],
  aider: ["aider --model x", "uvx --from aider-chat aider", "python3 -m aider", ".venv\\Scripts\\aider.exe"],
  goose: ["goose session -r"],
  "my-review-bot": ["./bin/my-review-bot.sh"],
  helper: ["npx @shop/helper", "npx -y @shop/helper@2", "helper"],
  tidy: ["A=1 python bots/tidy.py", "python3 ./bots/tidy.py", "uv run bots/tidy.py"],
  pilot: ['& "C:\\My Tools\\pilot.exe" chat', "pilot chat"],
  pnpm: ["pnpm run bot"],
  "shop.agent": ["node shop.agent.js"],
  npm: ["npm run agent:fast"],
};

const STARTS_NONE = [
  "",
  "echo claude",
  'echo "a && claude"',
  "man codex",
  "which gemini",
  "command -v claude",
  "claude --version",
  "npx @openai/codex -V",
  "gemini --help",
  "claude mcp list",
  "codex login",
  "opencode upgrade",
  "cd claude",
  "claude-monitor",
  "cat ~/.claude/settings.json",
  "npm install -g @anthropic-ai/claude-code",
  "pnpm add @openai/codex",
  "git commit -m 'ask; claude'",
  "ls > claude",
  "ls # && claude",
  "AGENT=claude make",
  "goose configure",
  "aider --version",
  "npm run build",
  "pnpm run build",
  "npx tsc",
  "python bots/other.py",
  "node build.js",
  `${"env ".repeat(50)}claude`,
];

describe("recognising an agent's command", () => {
  for (const [agent, lines] of Object.entries(STARTS)) {
    it(`finds ${agent} however it is typed`, () => {
      for (const line of lines) assert.equal(agentIn(line, PATTERNS), agent, line);
    });
  }

  it("finds none where one is only named, or asked about itself", () => {
    for (const line of STARTS_NONE) assert.equal(agentIn(line, PATTERNS), undefined, line);
  });
});
