import { ChevronDown, ChevronUp } from "lucide-react";
import { useActions, useInspector } from "../context.ts";
import { IconButton } from "../controls/IconButton.tsx";

export function MatchButtons() {
  const isFiltered = useInspector((state) => state.filter !== "");
  const disabled = useInspector((state) => state.timeline!.matchCount === 0);
  const { stepMatch } = useActions();
  if (!isFiltered) return null;
  return (
    <>
      <IconButton
        icon={ChevronUp}
        label="Previous match"
        shortcut="M"
        disabled={disabled}
        onClick={() => stepMatch(-1)}
      />
      <IconButton
        icon={ChevronDown}
        label="Next match"
        shortcut="m"
        disabled={disabled}
        onClick={() => stepMatch(1)}
      />
    </>
  );
}
