import { Text } from "@mantine/core";
import { Fragment, type ReactNode } from "react";

import { asText } from "./format";

/** Names beside their values. A fact with no value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  const known = Object.entries(facts).filter(([, value]) => value != null && value !== "" && value !== false);
  return (
    <dl className="facts">
      {known.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

/** Values in one line of small print. Empty ones are left out. */
export function InOneLine({ values }: { values: Record<string, unknown> }) {
  const given = Object.entries(values).filter(([, value]) => String(value ?? ""));
  return (
    <Text c="dimmed" fz="xs" lineClamp={2}>
      {given.map(([name, value]) => `${name}: ${asText(value)}`).join(" · ")}
    </Text>
  );
}

export function Json({ value }: { value: unknown }) {
  return <pre className="code">{typeof value === "string" ? value : JSON.stringify(value, null, 2)}</pre>;
}
