import { Upload } from "lucide-react";
import { useEffect, useState } from "react";
import { useActions, useHost } from "../context.ts";
import { takesText } from "../keyboard/keys.ts";

/** Opens what is dropped on the viewer, or pasted while the focus is in it. */
export function DropAndPaste() {
  const { root } = useHost();
  const { openFile } = useActions();
  const [isOver, setIsOver] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const holdsFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");

    function open(event: Event, files: Iterable<File>): void {
      // Flipper would take a dropped file for a trace of its own.
      event.preventDefault();
      event.stopPropagation();
      for (const file of files) void openFile(file);
    }

    function onDragOver(event: DragEvent): void {
      if (!holdsFiles(event)) return;
      open(event, []);
      setIsOver(true);
    }

    function onDragLeave({ relatedTarget }: DragEvent): void {
      if (!root.contains(relatedTarget as Node | null)) setIsOver(false);
    }

    function onDrop(event: DragEvent): void {
      setIsOver(false);
      if (holdsFiles(event)) open(event, event.dataTransfer!.files);
    }

    function onPaste(event: ClipboardEvent): void {
      const { activeElement } = root.getRootNode() as Document | ShadowRoot;
      const data = event.clipboardData;
      if (!data || !activeElement || !root.contains(activeElement) || takesText(activeElement))
        return;
      const text = data.getData("text/plain");
      if (data.files.length > 0) open(event, data.files);
      else if (text.trim()) open(event, [new File([text], "Pasted text")]);
    }

    root.addEventListener("dragenter", onDragOver, { signal });
    root.addEventListener("dragleave", onDragLeave, { signal });
    root.addEventListener("dragover", onDragOver, { signal });
    root.addEventListener("drop", onDrop, { signal });
    // A paste goes to wherever the text selection is, which may be outside the focused element.
    root.ownerDocument.addEventListener("paste", onPaste, { signal });
    return () => listening.abort();
  }, [root, openFile]);

  return (
    isOver && (
      <div className="drop-target">
        <p>
          <Upload /> Drop to open
        </p>
      </div>
    )
  );
}
