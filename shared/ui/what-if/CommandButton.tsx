import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { useHost, useInspector } from "../context.ts";
import type { Command } from "./commands.ts";

interface CommandButtonProps extends ComponentProps<"button"> {
  command: Command;
  icon?: LucideIcon;
  hint: string;
  shortcut?: string;
}

/** Without children, it shows only its icon and is named by its hint. */
export function CommandButton(props: CommandButtonProps) {
  const { command, icon: Icon, hint, shortcut, children, ...rest } = props;
  const { store } = useHost();
  const isPossible = useInspector((state) => command(state) !== undefined);
  return (
    <button
      type="button"
      className="tool"
      aria-label={children ? undefined : hint}
      title={shortcut ? `${hint}  ( ${shortcut} )` : hint}
      disabled={!isPossible}
      onClick={() => command(store.getState())?.()}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}
