import { Check, Copy } from "lucide-react";
import { useEffect, useState } from "react";
import { useActions } from "../context.ts";

const CONFIRM_MS = 1200;

/** Resolves to whether the text is on the clipboard. If it is not, the viewer says so. */
export function useCopy(): (text: string) => Promise<boolean> {
  const { notify } = useActions();
  return async (text) => {
    try {
      await navigator.clipboard.writeText(text);
      return true;
    } catch (error) {
      notify("error", `Nothing was copied: ${(error as Error).message}`);
      return false;
    }
  };
}

interface CopyButtonProps {
  label: string;
  text(): string;
  iconOnly?: boolean;
}

export function CopyButton({ label, text, iconOnly }: CopyButtonProps) {
  const copy = useCopy();
  const [copied, setCopied] = useState(false);

  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), CONFIRM_MS);
    return () => clearTimeout(timer);
  }, [copied]);

  return (
    <button
      type="button"
      className="tool"
      aria-label={label}
      title={label}
      onClick={async () => setCopied(await copy(text()))}
    >
      {copied ? <Check /> : <Copy />}
      {!iconOnly && label}
    </button>
  );
}
