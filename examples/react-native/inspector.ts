// In your app, import from "agui-inspector", which does nothing in production builds.
import { createInspector } from "agui-inspector/always";
import { hubUrl } from "../settings.ts";

export const inspector = createInspector({ app: "React Native shop", url: hubUrl });
