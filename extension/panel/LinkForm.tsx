import { useState, type ReactNode, type SubmitEvent } from "react";
import { readHubLink } from "./hub-address.ts";
import { connectTo } from "./panel-store.ts";

/** `children` are further buttons. */
export function LinkForm({ children, autoFocus }: { children?: ReactNode; autoFocus?: boolean }) {
  const [text, setText] = useState("");
  const [problem, setProblem] = useState<string>();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const result = readHubLink(text);
    if ("problem" in result) setProblem(result.problem);
    else connectTo(result);
  }

  return (
    <form className="link-form" onSubmit={submit}>
      <p>
        Run <code>npx agui-inspector serve</code> and paste the link that it prints, once.
      </p>
      <div>
        <input
          className="field mono"
          aria-label="The hub's link"
          aria-invalid={problem !== undefined}
          placeholder="http://localhost:8398/#token=…"
          autoComplete="off"
          autoFocus={autoFocus}
          spellCheck={false}
          value={text}
          onChange={(event) => {
            setText(event.target.value);
            setProblem(undefined);
          }}
        />
        <button className={autoFocus ? "button primary" : "button"}>Connect</button>
        {children}
      </div>
      {problem && (
        <p role="alert" className="toned" data-tone="error">
          {problem}
        </p>
      )}
    </form>
  );
}
