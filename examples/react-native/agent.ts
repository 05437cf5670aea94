import { backendRoute } from "../settings.ts";
import { inspector } from "./inspector.ts";
import { navigate, openModal, showToast } from "./navigation.ts";
import { createClient } from "./runtime/client.ts";
import { Engine } from "./runtime/engine.ts";

// A factory, because the past is shown on a second engine while this one keeps the present.
export const engine = inspector.engine(() => new Engine());

export const client = inspector.client(createClient({ url: backendRoute("/stream") }));

export const handlers = inspector.handlers({
  NAVIGATE: navigate,
  OPEN_MODAL: openModal,
  SHOW_TOAST: showToast,
});
