import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";

import { answer, byId, client } from "../api/client";
import { Loaded } from "../ui/Loaded";

function Player({ sound }: { sound: Blob }) {
  const player = useRef<HTMLAudioElement>(null);
  useEffect(() => {
    const address = (player.current!.src = URL.createObjectURL(sound));
    return () => URL.revokeObjectURL(address);
  }, [sound]);
  return <audio ref={player} controls aria-label="Recording" style={{ width: "100%" }} />;
}

/** Fetched whole, since a browser cannot seek in a file whose server takes no ranges. */
export function Recording({ id }: { id: string }) {
  const sound = useQuery({
    queryKey: ["recording", id],
    queryFn: () => answer(client.GET("/api/calls/{id}/recording", { ...byId(id), parseAs: "blob" })),
    staleTime: "static",
    gcTime: 0,
  });
  return <Loaded query={sound}>{(blob) => <Player sound={blob} />}</Loaded>;
}
