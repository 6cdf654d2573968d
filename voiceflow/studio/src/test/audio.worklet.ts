/** Runs on the audio thread: cuts the microphone into frames, and plays the agent's audio and marks in order. */

const FRAME_SAMPLES = 320;
const FULL_SCALE = 32767;

/** Audio to play, a mark to report when it is reached, or null to drop the audio that is waiting. */
export type ToPlayer = Int16Array | string | null;

class CallAudio extends AudioWorkletProcessor {
  private frame = new Int16Array(FRAME_SAMPLES);
  private filled = 0;
  private waiting: (Int16Array | string)[] = [];

  constructor() {
    super();
    this.port.onmessage = ({ data }: MessageEvent<ToPlayer>) => {
      if (data === null) this.waiting = this.waiting.filter((item) => typeof item === "string");
      else this.waiting.push(data);
    };
  }

  process([microphone]: Float32Array[][], [speaker]: Float32Array[][]) {
    const output = speaker![0]!;
    this.capture(microphone?.[0] ?? new Float32Array(output.length));
    this.play(output);
    return true;
  }

  private capture(samples: Float32Array) {
    for (const sample of samples) {
      this.frame[this.filled++] = Math.max(-1, Math.min(1, sample)) * FULL_SCALE;
      if (this.filled < FRAME_SAMPLES) continue;
      this.port.postMessage(this.frame);
      this.filled = 0;
    }
  }

  private play(output: Float32Array) {
    let written = 0;
    while (written < output.length && this.waiting.length) {
      const next = this.waiting.shift()!;
      if (typeof next === "string") {
        this.port.postMessage(next);
        continue;
      }
      const room = output.length - written;
      for (const sample of next.subarray(0, room)) output[written++] = sample / FULL_SCALE;
      if (next.length > room) this.waiting.unshift(next.subarray(room));
    }
  }
}

registerProcessor("call-audio", CallAudio);
