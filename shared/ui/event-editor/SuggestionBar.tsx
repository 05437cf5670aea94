import type { Suggestion } from "./suggestions.ts";

interface SuggestionBarProps {
  id: string;
  items: Suggestion[];
  /** The one that Tab takes, while a string is being completed. */
  active: Suggestion | undefined;
  onPick(item: Suggestion): void;
}

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

export function SuggestionBar({ id, items, active, onPick }: SuggestionBarProps) {
  return (
    <div className="suggestions">
      <span className="muted">{active ? "Tab:" : items.length > 0 && "Add:"}</span>
      <div id={id} role={active ? "listbox" : "group"} aria-label="Suggestions">
        {items.map((item) => (
          <button
            key={item.label}
            id={`${id}-${item.label}`}
            ref={item === active ? reveal : undefined}
            type="button"
            className="chip mono"
            role={active && "option"}
            aria-selected={active && item === active}
            // The keyboard gets these by typing a quote, so Tab goes straight to what follows.
            tabIndex={-1}
            data-required={item.required || undefined}
            title={item.hint && `${item.required ? "Required" : "Optional"}: ${item.hint}`}
            onClick={() => onPick(item)}
          >
            {item.label}
          </button>
        ))}
      </div>
    </div>
  );
}
