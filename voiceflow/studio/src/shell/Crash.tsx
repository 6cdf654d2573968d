import { Button } from "@mantine/core";
import { Bug } from "lucide-react";
import { Component, type ReactNode } from "react";

import { Empty } from "../ui/Page";

/** Stands in for a page that could not be drawn, which would otherwise be blank. */
export class Crash extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    if (!this.state.error) return this.props.children;
    return (
      <Empty
        icon={Bug}
        title="This page could not be shown"
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        Unsaved changes to an agent are kept. The cause: {this.state.error.message}
      </Empty>
    );
  }
}
