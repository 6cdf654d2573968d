// Made by `npm run api`. Do not edit.
export const DEFAULTS = {
  "Agent": {
    "format": 1,
    "languages": [
      "en"
    ]
  },
  "CallSettings": {
    "max_seconds": 1800,
    "silence_hangup_seconds": 30,
    "silence_repeat_seconds": 10,
    "words_to_interrupt": 2,
    "talk_over_closing": false,
    "record": false,
    "speculation": 2
  },
  "CallingHours": {
    "start": "09:00",
    "end": "20:00",
    "days": [
      "monday",
      "tuesday",
      "wednesday",
      "thursday",
      "friday",
      "saturday",
      "sunday"
    ]
  },
  "CollectedField": {
    "type": "text",
    "sensitive": false,
    "required": true
  },
  "Knowledge": {
    "passages": 3
  },
  "NewCampaign": {
    "name": "Campaign",
    "calls_per_minute": 30,
    "max_concurrent": 5,
    "max_attempts": 2,
    "retry_minutes": 60
  },
  "Path": {
    "match": "all",
    "urgent": false
  },
  "ScenarioTurn": {
    "silence": false
  },
  "Step": {
    "timeout_seconds": 120,
    "min_confidence": 0,
    "wait": true,
    "skip_if_answered": false,
    "on_stay": "repeat"
  },
  "Tool": {
    "writes_enabled": true,
    "confirm": false,
    "method": "GET",
    "whatsapp": false,
    "warm": false
  },
  "ToolMock": {
    "status": 200
  },
  "TurnLimits": {
    "model_requests": 8,
    "moves": 4,
    "tool_calls": 8,
    "same_tool": 3,
    "seconds": 45
  },
  "Variable": {
    "type": "text"
  },
  "Voicemail": {
    "action": "hang_up"
  }
} as const;
