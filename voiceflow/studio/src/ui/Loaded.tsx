import { Center, Loader } from "@mantine/core";
import type { ReactNode } from "react";

import { Notice } from "./Notice";

export const Waiting = () => (
  <Center p="xl">
    <Loader size="sm" color="gray" role="status" aria-label="Loading" />
  </Center>
);

export function Failure({ error }: { error: unknown }) {
  return (
    error instanceof Error && (
      <div role="alert">
        <Notice tone="red">{error.message}</Notice>
      </div>
    )
  );
}

/** Shows an answer once it has come, or why it has not. */
export function Loaded<T>({
  query,
  children,
}: {
  query: { data: T | undefined; error: unknown };
  children: (data: T) => ReactNode;
}) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure error={query.error} /> : <Waiting />;
}
