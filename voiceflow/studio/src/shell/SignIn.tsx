import { Center, Code, Stack, Text, Title } from "@mantine/core";
import { useLocation, useSearchParams } from "wouter";

import { answer, client, queries, SESSION } from "../api/client";
import { TextField } from "../fields/basic";
import { useSlot } from "../fields/useSlot";
import { Form } from "../ui/Form";
import { Notice } from "../ui/Notice";
import logo from "./logo.svg";

export function SignIn() {
  const [email, password] = [useSlot<string>(), useSlot<string>()];
  const [path, navigate] = useLocation();
  const [query] = useSearchParams();
  return (
    <Center component="main" mih="100%" bg="var(--ground)" p="md">
      <Stack className="box" p="xl" w={380}>
        <img src={logo} alt="" width={36} />
        <Title order={1} fz={20}>
          Sign in to Voiceflow
        </Title>
        {query.get("link") === "expired" && (
          <Notice tone="amber">That sign-in link has been used, or has expired.</Notice>
        )}
        <Form
          verb="Sign in"
          send={() => answer(client.POST("/api/session", { body: { email: email.value!, password: password.value! } }))}
          onDone={(me) => {
            queries.setQueryData(SESSION, me);
            if (path === "/sign-in") navigate("/", { replace: true });
          }}
        >
          <TextField slot={email} label="Email address" type="email" autoComplete="username" required />
          <TextField slot={password} label="Password" type="password" autoComplete="current-password" required />
        </Form>
        <Text c="dimmed" fz={13}>
          No account yet? Open the sign-in link that <Code>voiceflow serve</Code> prints when it starts.
        </Text>
      </Stack>
    </Center>
  );
}
