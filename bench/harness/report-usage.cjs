// Loaded before a command, to tell the benchmark what the whole process has used.
process.on("exit", () => require("node:fs").writeSync(3, JSON.stringify(process.resourceUsage())));
