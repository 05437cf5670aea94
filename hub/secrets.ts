import { createHash, timingSafeEqual } from "node:crypto";

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** Takes the same time however much of a guess is right. */
export function sameSecret(given: string | undefined, wanted: string): boolean {
  return (
    given !== undefined && timingSafeEqual(Buffer.from(digest(given)), Buffer.from(digest(wanted)))
  );
}
