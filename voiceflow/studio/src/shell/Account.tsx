import { type MantineColorScheme, Menu, Text, useMantineColorScheme } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Check, CircleUser } from "lucide-react";

import { client } from "../api/client";
import { TextField } from "../fields/basic";
import { useSlot } from "../fields/useSlot";
import { openDialog } from "../ui/dialogs";
import { Form } from "../ui/Form";
import { inWords } from "../ui/format";
import { useSession } from "./session";

const LOOKS: [MantineColorScheme, string][] = [
  ["auto", "As the system"],
  ["light", "Light"],
  ["dark", "Dark"],
];

function PasswordForm() {
  const [current, wanted] = [useSlot<string>(), useSlot<string>()];
  return (
    <Form
      verb="Change password"
      send={() =>
        client.PUT("/api/session/password", { body: { current_password: current.value!, new_password: wanted.value! } })
      }
    >
      <TextField slot={current} label="Current password" type="password" autoComplete="current-password" required />
      <TextField slot={wanted} label="New password" type="password" autoComplete="new-password" required />
    </Form>
  );
}

export function Account() {
  const me = useSession().data;
  const { colorScheme, setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const signOut = useMutation({
    mutationFn: () => client.DELETE("/api/session"),
    onSuccess: () => location.assign("/sign-in"),
  });
  if (!me) return null;
  return (
    <Menu position="top-start" width={204}>
      <Menu.Target>
        <button className="row">
          <CircleUser size={16} />
          <Text component="span" className="grow" truncate>
            {me.name}
          </Text>
          <Text component="span" c="dimmed" fz="xs">
            {inWords(me.role)}
          </Text>
        </button>
      </Menu.Target>
      <Menu.Dropdown>
        {LOOKS.map(([look, label]) => (
          <Menu.Item
            key={look}
            rightSection={look === colorScheme && <Check size={14} />}
            onClick={() => setColorScheme(look)}
          >
            {label}
          </Menu.Item>
        ))}
        <Menu.Divider />
        {me.id !== "owner" && (
          <Menu.Item onClick={() => openDialog("Change your password", <PasswordForm />)}>Change password</Menu.Item>
        )}
        <Menu.Item onClick={() => signOut.mutate()}>Sign out</Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
