import { api } from "../api/client";
import { WHOLE_LIST } from "../api/usePages";

export const useConnectorNames = () =>
  api.useQuery("get", "/api/connectors", WHOLE_LIST).data?.items.map(({ name }) => name) ?? [];
