import { useId, useLayoutEffect, useRef } from "react";
import type { KeyboardEvent } from "react";
import type { Row } from "../../model/compare/compare.ts";
import { useActions } from "../context.ts";
import { Marked } from "../controls/Marked.tsx";
import { VirtualRows } from "../controls/VirtualRows.tsx";
import type { RowsHandle } from "../controls/VirtualRows.tsx";
import { handleKeys, rowKeys } from "../keyboard/keys.ts";
import { rowTexts } from "./row-texts.ts";

const SIGNS: Record<Row["status"], [sign: string, meaning: string]> = {
  same: ["", "same"],
  changed: ["≠", "differs"],
  reassigned: ["≠", "answers another call"],
  "only-a": ["−", "only in A"],
  "only-b": ["+", "only in B"],
};

function StepCell({ row, side }: { row: Row; side: 0 | 1 }) {
  const { revealOnSide } = useActions();
  const step = side === 0 ? row.a : row.b;
  if (!step) return <div role="gridcell" className="step absent" />;
  const { seqs, texts } = rowTexts(row);
  const { text, marks } = texts[side]!;
  return (
    <div role="gridcell" className="step" data-side={side === 0 ? "a" : "b"}>
      <span
        className="figure step-seq muted"
        data-leads
        title={`Go to record ${seqs[side]}`}
        onClick={() => revealOnSide(side, seqs[side]!)}
      >
        {seqs[side]}
      </span>
      <span className="step-title clipped" data-kind={step.kind}>
        {step.title}
      </span>
      <span className="step-text clipped mono">
        <Marked text={text} ranges={marks} />
      </span>
    </div>
  );
}

interface StepListProps {
  rows: Row[];
  at: number;
  onChoose(index: number): void;
}

/** Both sides' steps, lined up. */
export function StepList({ rows, at, onChoose }: StepListProps) {
  const { revealOnSide } = useActions();
  const list = useRef<RowsHandle>(null);
  const id = useId();
  useLayoutEffect(() => list.current?.show(Math.max(0, at)), [at]);

  function onKeyDown(event: KeyboardEvent): void {
    const reveal = (side: 0 | 1) => () => {
      const seq = rows[at] && rowTexts(rows[at]).seqs[side];
      if (seq) revealOnSide(side, seq);
    };
    handleKeys(event, {
      ...rowKeys(at, rows.length, list.current!.pageSize(), onChoose),
      ArrowLeft: reveal(0),
      ArrowRight: reveal(1),
      Enter: reveal(rows[at]?.b ? 1 : 0),
    });
  }

  return (
    <VirtualRows
      ref={list}
      role="grid"
      className="step-list"
      aria-label="Steps of A and B"
      aria-rowcount={rows.length}
      activeRow={at >= 0 ? { index: at, id: `${id}-${at}` } : undefined}
      onKeyDown={onKeyDown}
      count={rows.length}
      rowHeight={20}
      row={(index) => {
        const row = rows[index]!;
        const [sign, meaning] = SIGNS[row.status];
        return (
          <div
            id={`${id}-${index}`}
            role="row"
            className="record"
            aria-rowindex={index + 1}
            aria-selected={index === at}
            data-status={row.status}
            data-starts-run={(index > 0 && (row.a ?? row.b)!.kind === "run") || undefined}
            onClick={() => onChoose(index)}
          >
            <StepCell row={row} side={0} />
            <div role="gridcell" className="step-sign" aria-label={meaning} title={meaning}>
              {sign}
            </div>
            <StepCell row={row} side={1} />
          </div>
        );
      }}
    />
  );
}
