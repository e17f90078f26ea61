import { runCommand } from "./command";
import { runProgram } from "./program";

void runCommand(runProgram);
