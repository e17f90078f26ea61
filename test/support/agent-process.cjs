// The process of a scripted ACP agent. It joins its stdio to the test's socket, where the behaviour is scripted.
const { spawn } = require("node:child_process");
const { connect } = require("node:net");

const [port, ...flags] = process.argv.slice(2);
// A stubborn agent outlives its host, ignores SIGTERM, and has a child in a session of its own.
const isStubborn = flags.includes("stubborn");
const FOR_A_WHILE = "setTimeout(() => {}, 300000)";
const child = isStubborn
  ? spawn(process.execPath, ["-e", FOR_A_WHILE], { detached: true, stdio: "ignore" })
  : undefined;

const socket = connect(Number(port), "127.0.0.1").setNoDelay();
socket.write(`${JSON.stringify({ pid: process.pid, childPid: child?.pid, cwd: process.cwd(), env: process.env })}\n`);
process.stdin.pipe(socket).pipe(process.stdout);
socket.on("error", () => {});
process.stdout.on("error", () => {});
if (isStubborn) process.on("SIGTERM", () => {});
else socket.on("close", () => process.exit(0));
