import { useState } from "react";
import type { FormEvent } from "react";
import type { Json } from "../../protocol/json.ts";
import { useActions, useInspector } from "../context.ts";
import { handleKeys } from "../keyboard/keys.ts";
import { callableActions } from "../store/actions.ts";
import { DialogActions } from "./DialogActions.tsx";

export function CallDialog() {
  const state = useInspector((each) => each);
  const { callAction, setDialog } = useActions();
  const names = [...new Set(callableActions(state).map(({ name }) => name))];
  const draft = state.draft && names.includes(state.draft.name) ? state.draft : undefined;
  const [name, setName] = useState(draft?.name ?? names[0] ?? "");
  const [text, setText] = useState(JSON.stringify(draft?.parameters ?? {}, null, 2));
  const [error, setError] = useState<string>();

  function submit(event: FormEvent): void {
    event.preventDefault();
    let parameters: Json;
    try {
      parameters = JSON.parse(text.trim() || "{}");
    } catch (cause) {
      return setError(`The parameters are not JSON: ${(cause as Error).message}`);
    }
    setDialog(undefined);
    void callAction({ name, parameters });
  }

  return (
    <form className="dialog-form" onSubmit={submit}>
      <div className="dialog-body">
        <p className="muted">
          The app's handler runs for real, as if Siri or AppFunctions had called it.
        </p>
        <label className="labelled">
          Action
          <select className="field" value={name} onChange={(event) => setName(event.target.value)}>
            {names.map((each) => (
              <option key={each}>{each}</option>
            ))}
          </select>
        </label>
        <label className="labelled">
          Parameters, as JSON
          <textarea
            className="field mono"
            rows={6}
            spellCheck={false}
            value={text}
            aria-invalid={error !== undefined}
            onChange={(event) => {
              setText(event.target.value);
              setError(undefined);
            }}
            onKeyDown={(event) => handleKeys(event, { "Mod+Enter": () => submit(event) })}
          />
        </label>
      </div>
      <DialogActions error={error}>
        <button className="button primary" disabled={names.length === 0}>
          Call
        </button>
      </DialogActions>
    </form>
  );
}
