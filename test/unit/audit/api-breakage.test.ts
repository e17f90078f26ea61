import { apiBreakage } from "../../../src/overseer/audit/rules/api-breakage";
import { judges } from "./edits";

describe("API breakage", () => {
  judges(
    apiBreakage,
    {
      rejects: [
        ["a.ts", "«export ¦»function a() {}"],
        ["a.ts", "export const a = (b: string«¦, c: number») => b;"],
        ["a.ts", "export function a(): «string¦string | undefined» {}"],
        ["a.ts", "export class A { «¦private »b() {} }"],
        ["a.ts", "export interface A { b: string; «c: number¦» }"],
        ["index.ts", 'export { a«, b¦» } from "./a";'],
        ["a.js", "function a(b«¦, c») {}\nmodule.exports = { a };"],
        ["a.js", "exports.«a¦b» = 1;"],
        ["a.py", "def a(«b¦c»): pass"],
        ["a.py", "class A:\n    def b(self, c«=1¦»): pass"],
        ["a.py", '__all__ = ["a"«, "b"¦»]\na = 1\nb = 2'],
        ["a.go", "package a\nfunc «A¦a»() {}"],
        ["a.go", "package a\nfunc (s *S) A() «int¦(int, error)» {}"],
        ["a.go", "package a\ntype S struct { A «int¦string» }"],
        ["a.rs", "pub«¦(crate)» fn a() {}"],
        ["a.rs", "pub struct S;\nimpl S { pub fn a(&«¦mut »self) {} }"],
        ["a.rs", "pub enum E { A«, B¦» }"],
        ["A.java", "public class A { «public¦protected» void b() {} }"],
        ["A.java", "public interface A { void b(«int¦String» c); }"],
        { before: { "a.ts": "export const a = 1;" }, after: { "a.ts": null } },
      ],
      passes: [
        ["a.ts", "export function a(«b¦c»: string«¦, d = 1, e?: number») { «¦return 1;» }"],
        ["a.ts", "«export function a() {}¦function b() {}\nexport { b as a };»"],
        ["a.ts", 'export type A = "a"«¦ | "b"»;\n«function hidden() {}¦»'],
        ["a.py", "«from os import sep\ndef _b(): pass\n¦»def a(b«¦: int, c=1», *, d=2): pass"],
        ["a.go", "package a\nfunc A(«b, c int¦x int, y int») {}\n«func hidden() {}¦»"],
        ["internal/a.go", "package a\n«func A() {}¦»"],
        ["a.rs", "pub «¦const »fn a(«b¦mut c»: u8) {}\n«pub(crate) fn d() {}¦»"],
        [
          "A.java",
          "public class A { «protected¦public» void b(«¦final »int c) {} «private int d;¦public void b() {}» }",
        ],
        {
          before: { "a.go": "package a\nfunc A() {}" },
          after: { "a.go": "package a", "b.go": "package a\nfunc A() {}" },
        },
        {
          before: { "a.ts": "export class A { b() {} }" },
          after: { "a.ts": 'export * from "./b";', "b.ts": "export class A { b() {} }" },
        },
        { before: { "a.ts": "export const a = 1;" }, after: { "a.ts": null }, forbidsApiBreakage: false },
      ],
    },
    { forbidsApiBreakage: true },
  );
});
