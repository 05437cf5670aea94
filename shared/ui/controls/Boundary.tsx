import { Component } from "react";
import type { ReactNode } from "react";

interface BoundaryProps {
  /** What broke, as the start of a sentence. */
  name: string;
  /** When it changes, the children get another try. */
  resetKey?: unknown;
  children: ReactNode;
}

/** Keeps a crash inside one part of the viewer. */
export class Boundary extends Component<BoundaryProps, { error?: string; resetKey?: unknown }> {
  override state: { error?: string; resetKey?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error: String(error) };
  }

  static getDerivedStateFromProps({ resetKey }: BoundaryProps, state: { resetKey?: unknown }) {
    return resetKey === state.resetKey ? null : { resetKey, error: undefined };
  }

  override render() {
    if (this.state.error === undefined) return this.props.children;
    return (
      <div className="placeholder" role="alert">
        <p>{this.props.name} could not be shown. The recording is not affected.</p>
        <p className="mono">{this.state.error}</p>
        <button className="button" onClick={() => this.setState({ error: undefined })}>
          Try again
        </button>
      </div>
    );
  }
}
