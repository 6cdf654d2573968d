# The rig's dental scenario. Its stand-in model knows a reply step by the [step:...] in its instructions.
name: Maple Dental
briefing: You answer the phone for Maple Dental. Your words are spoken aloud, so use one or two short, plain sentences.
  Parking is free behind the building. A first visit lasts about forty minutes.
first_step: welcome
steps:
  - id: welcome
    type: line
    say: Thanks for calling Maple Dental. How can I help?
    paths:
      - {type: ai, to: ask_name, when: The caller wants a new appointment.}
      - {type: ai, to: front_desk, when: 'The caller wants to cancel, pay a bill or talk to a person.'}
  - id: ask_name
    type: line
    say: Happy to help. What is your full name?
    paths:
      - type: ai
        to: ask_reason
        when: The caller gave their name.
        collect:
          - {name: name, type: text, description: The caller's full name.}
      - {type: ai, to: front_desk, when: The caller asks for a person.}
  - id: ask_reason
    type: reply
    instructions: '[step:ask_reason] Greet the caller by name and ask what the visit is for.'
    paths:
      - type: ai
        to: ask_day
        when: The caller described a routine problem.
        collect:
          - {name: reason, type: text, description: 'The reason for the visit, in a few words.'}
      - {type: ai, to: front_desk, when: The caller describes an emergency.}
  - id: ask_day
    type: reply
    instructions: '[step:ask_day] Show sympathy and ask which day suits the caller. Answer any question briefly.'
    paths:
      - type: ai
        to: offer_times
        when: The caller named a day.
        collect:
          - {name: day, type: text, description: The day of the week.}
      - {type: ai, to: front_desk, when: The caller asks for a person.}
  - id: offer_times
    type: line
    say: On {day} we have ten thirty, eleven fifteen, a quarter to twelve, or a standby place at noon.
    paths:
      - type: ai
        to: confirm
        when: The caller picked a time.
        collect:
          - {name: time, type: text, description: 'The chosen time, in words.'}
      - {type: ai, to: ask_day, when: None of the times suit the caller.}
  - id: confirm
    type: line
    say: That is {day} at {time}. Shall I book it?
    paths:
      - {type: ai, to: booked, when: The caller agrees.}
      - {type: ai, to: ask_day, when: The caller wants another day or time.}
  - id: booked
    type: reply
    instructions: '[step:booked] Tell the caller the visit is booked and ask if they need anything else. Answer any question
      briefly.'
    paths:
      - {type: ai, to: goodbye, when: The caller needs nothing else.}
      - {type: ai, to: ask_day, when: The caller wants to move the visit.}
  - {id: front_desk, type: line, say: Our front desk will call you back shortly., tool: hang_up}
  - {id: goodbye, type: line, say: We look forward to seeing you. Goodbye., tool: hang_up}
