import fc from "fast-check";

// A fixed seed keeps the suite repeatable; SEED=n explores further.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 8398) });
