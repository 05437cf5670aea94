export { rozeniteLink } from "../links/rozenite-link.ts";
