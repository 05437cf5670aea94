import { Autocomplete } from "@base-ui/react/autocomplete";
import { ListFilter, X } from "lucide-react";
import { useMemo, useState } from "react";
import type { KeyboardEvent } from "react";
import { useActions, useHost, useInspector, useSession } from "../context.ts";
import { Banner } from "../controls/Banner.tsx";
import { formatCount, plural } from "../controls/format.ts";
import { IconButton } from "../controls/IconButton.tsx";
import { focusList } from "../keyboard/keep-focus.ts";
import { handleKeys } from "../keyboard/keys.ts";
import { shownEntry } from "../store/sessions.ts";
import { complete } from "./complete.ts";
import type { Completion } from "./complete.ts";
import { presetIn, PRESETS, withPreset } from "./presets.ts";

function FilterInput() {
  const { root } = useHost();
  const session = useInspector((state) => state.session)!;
  const filter = useInspector((state) => state.filter);
  const { setFilter } = useActions();
  const [wantsList, setWantsList] = useState(false);
  const [highlighted, setHighlighted] = useState<Completion>();
  const items = useMemo(
    () => (wantsList ? complete(filter, session) : []),
    [wantsList, filter, session],
  );
  const open = items.length > 0;

  function onKeyDown(event: KeyboardEvent): void {
    const toList = () => focusList(root);
    if (open && highlighted) return;
    handleKeys(event, {
      Enter: toList,
      ...(!open && { Escape: filter ? () => setFilter("") : toList }),
    });
  }

  return (
    <Autocomplete.Root
      items={items}
      filter={null}
      value={filter}
      open={open}
      itemToStringValue={(item: Completion) => item.filter}
      onItemHighlighted={setHighlighted}
      onValueChange={setFilter}
      // A key that was just picked goes on to offer its values.
      onOpenChange={(next, { reason }) =>
        setWantsList(next || (reason === "item-press" && items[0]?.hint !== undefined))
      }
    >
      <div className="filter">
        <ListFilter />
        <Autocomplete.Input
          aria-label="Filter"
          placeholder="Filter: text, key:value, /regex/, -not"
          spellCheck={false}
          onKeyDown={onKeyDown}
          onBlur={() => setWantsList(false)}
        />
        {filter && <IconButton icon={X} label="Clear the filter" onClick={() => setFilter("")} />}
      </div>
      <Autocomplete.Portal container={root}>
        <Autocomplete.Positioner className="popup-place" align="start" sideOffset={3}>
          <Autocomplete.Popup className="popup">
            <Autocomplete.List aria-label="Completions">
              {(item: Completion) => (
                <Autocomplete.Item key={item.filter} value={item} className="completion">
                  <span className="mono">{item.label}</span>
                  {item.hint && <span className="clipped muted">{item.hint}</span>}
                </Autocomplete.Item>
              )}
            </Autocomplete.List>
          </Autocomplete.Popup>
        </Autocomplete.Positioner>
      </Autocomplete.Portal>
    </Autocomplete.Root>
  );
}

/** A live session is always a little behind its app, which is not worth a word. */
const LOADING_RECORDS = 5000;

function Count() {
  const { lastSeq, log } = useSession();
  const { matchCount, progress } = useInspector((state) => state.timeline)!;
  const expected = useInspector((state) => shownEntry(state)!.lastSeq);
  const isNarrowed = useInspector((state) => state.filter !== "" || state.cleared > 0);
  const percent = (share: number) => `${Math.floor(share * 100)}%`;
  return (
    <span className="count muted">
      {expected - lastSeq > LOADING_RECORDS && `Loading ${percent(lastSeq / expected)} · `}
      {progress < 0.99 && `Searching ${percent(progress)} · `}
      {isNarrowed && `${formatCount(matchCount)} of `}
      {plural(log.count, "record")}
    </span>
  );
}

export function FilterBar() {
  const filter = useInspector((state) => state.filter);
  const errors = useInspector((state) => state.timeline!.filter.errors);
  const listsAppStates = useInspector((state) => state.listsAppStates);
  const { setFilter, setListsAppStates } = useActions();
  return (
    <>
      <div className="bar filter-bar">
        <FilterInput />
        <div className="presets" role="group" aria-label="Kinds of record">
          {PRESETS.map(({ title, term }) => (
            <button
              key={title}
              className="chip"
              aria-pressed={presetIn(filter) === term}
              onClick={() => setFilter(withPreset(filter, term))}
            >
              {title}
            </button>
          ))}
          <span className="divider" />
          <label
            className="check muted"
            title="Also list the state that the app reported after each event"
          >
            <input
              type="checkbox"
              checked={listsAppStates}
              onChange={(event) => setListsAppStates(event.target.checked)}
            />
            App states
          </label>
        </div>
        <Count />
      </div>
      {errors.length > 0 && (
        <Banner tone="warning" role="status">
          {errors.join(" ")}
        </Banner>
      )}
    </>
  );
}
