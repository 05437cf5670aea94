// Loaded into flipper-server 0.162, which logs every call and starts a new file after each megabyte.
// It destroys the old file's stream, and exits with an uncaught error if a write was under way.
const fs = require("node:fs");
const { Writable } = require("node:stream");

const { createWriteStream } = fs;

fs.createWriteStream = (path, options) =>
  String(path).includes("flipper-server-log.out")
    ? new Writable({ write: (_line, _encoding, done) => done() })
    : createWriteStream(path, options);
