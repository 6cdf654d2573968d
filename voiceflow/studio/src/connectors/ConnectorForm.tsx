import { byName, client } from "../api/client";
import type { Schemas } from "../api/types";
import { ChoiceField, TagsField, TextField } from "../fields/basic";
import { MapField } from "../fields/collections";
import type { Slot } from "../fields/slot";
import { useSlot } from "../fields/useSlot";
import { Form } from "../ui/Form";
import { Notice } from "../ui/Notice";
import { useConnectorNames } from "./useConnectorNames";

export const CONNECTOR_KINDS = { http: "Web requests", smtp: "Email (SMTP)" };

type Secrets = Record<string, string>;

const SECRET = { type: "password", autoComplete: "new-password" };

const blanks = (names: string[]) => Object.fromEntries(names.map((name) => [name, ""]));

function SecretPairs({ slot, label, noun }: { slot: Slot<Secrets>; label: string; noun: string }) {
  return (
    <MapField slot={slot} label={label} noun={noun} blank="">
      {(value, name) => (
        <TextField slot={value} aria-label={`Value of ${name}`} placeholder="Secret value" required {...SECRET} />
      )}
    </MapField>
  );
}

export function ConnectorForm({ old }: { old?: Schemas["ConnectorView"] }) {
  const name = useSlot(old?.name);
  const form = useSlot<Schemas["Connector"]>(
    old && {
      type: old.type,
      hosts: old.hosts,
      headers: blanks(old.header_names),
      query: blanks(old.query_names),
      username: old.username,
      security: old.security,
      sender: old.sender,
    },
  );
  const replaces = useConnectorNames().includes(name.value ?? "");
  const forMail = form.value?.type === "smtp";
  return (
    <Form
      verb={replaces ? "Replace the connector" : "Add the connector"}
      send={() => client.PUT("/api/connectors/{name}", { ...byName(name.value!), body: { hosts: [], ...form.value } })}
    >
      {replaces && (
        <Notice tone="amber">
          Saving replaces {name.value} whole. Its secrets cannot be read back, so enter them again.
        </Notice>
      )}
      {!old && (
        <div className="pair">
          <TextField slot={name} label="Name" placeholder="calendar" required />
          <ChoiceField slot={form.at("type")} label="For" options={CONNECTOR_KINDS} standard="http" />
        </div>
      )}
      <TagsField
        slot={form.at("hosts")}
        label={forMail ? "Mail server" : "Hosts"}
        description="The secrets go to these hosts and no others."
        placeholder={forMail ? "smtp.example.com:587" : "api.example.com"}
      />
      {forMail ? (
        <div className="pair">
          <ChoiceField
            slot={form.at("security")}
            label="Security"
            options={{ starttls: "STARTTLS", tls: "TLS", none: "None" }}
            standard="starttls"
          />
          <TextField slot={form.at("sender")} label="From address" />
        </div>
      ) : (
        <>
          <SecretPairs slot={form.at("headers") as Slot<Secrets>} label="Headers" noun="header" />
          <SecretPairs slot={form.at("query")} label="Query parameters" noun="parameter" />
        </>
      )}
      <div className="pair">
        <TextField slot={form.at("username")} label="User name" autoComplete="off" />
        <TextField slot={form.at("password")} label="Password" required={old?.has_password} {...SECRET} />
      </div>
    </Form>
  );
}
