export function isTestPath(path: string): boolean {
  return /(^|\/)(tests?|specs?|__tests__|testdata)\/|[._](test|spec)\.\w+$|(^|\/)(test_[^/]*|conftest)\.py$/.test(path);
}
