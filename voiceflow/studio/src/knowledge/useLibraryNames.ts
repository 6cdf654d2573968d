import { api } from "../api/client";
import { WHOLE_LIST } from "../api/usePages";

export const useLibraryNames = () =>
  api.useQuery("get", "/api/libraries", WHOLE_LIST).data?.items.map(({ name }) => name) ?? [];
