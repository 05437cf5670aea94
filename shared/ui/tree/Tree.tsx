import { ChevronDown, ChevronRight } from "lucide-react";
import { useId, useMemo, useRef, useState } from "react";
import type { KeyboardEvent } from "react";
import type { Json } from "../../protocol/json.ts";
import { useInspector } from "../context.ts";
import { CopyButton, useCopy } from "../controls/CopyButton.tsx";
import { useWidth } from "../controls/use-width.ts";
import { VirtualRows } from "../controls/VirtualRows.tsx";
import type { RowsHandle } from "../controls/VirtualRows.tsx";
import { handleKeys, rowKeys } from "../keyboard/keys.ts";
import { INDENT_COLUMNS } from "./node.ts";
import type { Roots } from "./node.ts";
import { NodeText } from "./NodeText.tsx";
import { toggled, TreeLayout } from "./tree-layout.ts";
import type { Toggles, TreeRow } from "./tree-layout.ts";

/** The width of a character in the widest of the usual monospace fonts at 11 px. */
const CHARACTER_PX = 6.65;
/** The twisty, the padding and a scroll bar. */
const MARGIN_PX = 48;

const asText = (value: Json) =>
  typeof value === "string" ? value : JSON.stringify(value, null, 2);

interface TreeProps {
  label: string;
  roots: Roots;
  /** What is copied while no row is chosen. */
  whole: Json;
  /** Paths to point out. */
  changed?: ReadonlySet<string>;
}

export function Tree({ label, roots, whole, changed }: TreeProps) {
  const [box, setBox] = useState<HTMLElement | null>(null);
  const [toggles, setToggles] = useState<Toggles>({});
  const [chosenKeys, setChosenKeys] = useState<string[]>([]);
  const patterns = useInspector((state) => state.timeline!.filter.patterns);
  const rows = useRef<RowsHandle>(null);
  const id = useId();
  const copy = useCopy();
  const columns = Math.floor((useWidth(box) - MARGIN_PX) / CHARACTER_PX);
  const layout = useMemo(
    () => (columns > 0 ? new TreeLayout(roots(columns), toggles) : undefined),
    [roots, columns, toggles],
  );
  const at = layout?.rowOf(chosenKeys) ?? -1;
  const chosen = at === -1 ? undefined : layout?.rowAt(at);
  const path = chosen?.node.path;
  const copiedValue = () => asText(chosen ? chosen.node.value : whole);

  function setOpen({ node, keys }: TreeRow, open: boolean): void {
    if (node.children) setToggles(toggled(toggles, keys, open));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!layout) return;
    function go(index: number): void {
      if (index === -1) return;
      setChosenKeys(layout!.rowAt(index).keys);
      rows.current?.show(index);
    }
    handleKeys(event, {
      ...rowKeys(at, layout.size, rows.current!.pageSize(), go),
      ...(chosen && {
        ArrowRight: () => (chosen.open ? go(at + 1) : setOpen(chosen, true)),
        ArrowLeft: () =>
          chosen.open ? setOpen(chosen, false) : go(layout.rowOf(chosen.keys.slice(0, -1))),
        Enter: () => setOpen(chosen, !chosen.open),
      }),
      ...(path !== undefined && { p: () => void copy(path) }),
      ...(!getSelection()?.toString() && { "Mod+c": () => void copy(copiedValue()) }),
    });
  }

  function renderRow(index: number) {
    const row = layout!.rowAt(index);
    const { node, keys, open } = row;
    const isChanged = node.type === "value" && changed?.has(node.path ?? "");
    return (
      <div
        id={`${id}-${index}`}
        role="treeitem"
        className="node mono"
        aria-level={keys.length}
        aria-posinset={row.position + 1}
        aria-setsize={row.siblings}
        aria-expanded={node.children && open}
        aria-selected={index === at}
        data-sign={node.sign}
        data-changed={isChanged || undefined}
        title={isChanged ? "Changed here" : undefined}
        style={{ paddingLeft: `calc(${(keys.length - 1) * INDENT_COLUMNS}ch + 4px)` }}
        onClick={(event) => {
          setChosenKeys(keys);
          // A first click on an open row only chooses it, so that it can be copied.
          const onTwisty = (event.target as Element).closest(".twisty");
          if (onTwisty || (!getSelection()?.toString() && (!open || index === at)))
            setOpen(row, !open);
        }}
      >
        <span className="twisty">
          {node.children && (open ? <ChevronDown /> : <ChevronRight />)}
        </span>
        {node.sign && <span className="unseen">{node.sign === "added" ? "new: " : "old: "}</span>}
        <span className="node-text">
          <NodeText node={node} open={open} patterns={patterns} />
        </span>
      </div>
    );
  }

  return (
    <div className="pane tree" ref={setBox}>
      {layout && (
        <VirtualRows
          ref={rows}
          role="tree"
          aria-label={label}
          activeRow={chosen && { index: at, id: `${id}-${at}` }}
          onKeyDown={onKeyDown}
          count={layout.size}
          rowHeight={18}
          row={renderRow}
        />
      )}
      <div className="bar bottom tree-foot">
        <span className="clipped spacer mono muted" title={path}>
          {path}
        </span>
        {path !== undefined && <CopyButton label="Copy path" text={() => path} />}
        <CopyButton label="Copy value" text={copiedValue} />
      </div>
    </div>
  );
}
