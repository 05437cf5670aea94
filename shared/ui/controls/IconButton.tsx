import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
  /** The key that does the same, for the tooltip. */
  shortcut?: string;
}

export function IconButton({
  icon: Icon,
  label,
  shortcut,
  className = "",
  ...rest
}: IconButtonProps) {
  const title = shortcut ? `${label}  ( ${shortcut} )` : label;
  return (
    <button
      type="button"
      className={`tool ${className}`}
      aria-label={label}
      title={title}
      {...rest}
    >
      <Icon />
    </button>
  );
}
