# The rig's courier scenario. Its stand-in model knows a reply step by the [step:...] in its instructions.
name: Swift Parcels
briefing: You work on the deliveries desk of Swift Parcels. You are on the phone, so be brief. The depot is on Mill Road,
  next to the station.
first_step: greet
steps:
  - id: greet
    type: line
    say: Swift Parcels, deliveries desk. What can I do for you?
    paths:
      - {type: ai, to: ask_phone, when: The caller missed a delivery or wants it moved.}
      - {type: ai, to: claims, when: A parcel is damaged or lost.}
  - id: ask_phone
    type: line
    say: Sorry about that. Which phone number is on the order?
    paths:
      - type: ai
        to: found
        when: The caller gave a whole phone number.
        collect:
          - {name: phone, type: phone, description: The number on the order.}
  - id: found
    type: reply
    instructions: '[step:found] Say that you found the parcel, and ask whether to bring it again or hold it at the depot.
      Answer any question briefly.'
    paths:
      - {type: ai, to: offer_days, when: The caller wants it delivered again.}
      - {type: ai, to: held, when: The caller will collect it.}
  - id: offer_days
    type: line
    say: We can come on Monday, Wednesday or Friday, any time between eight and six.
    paths:
      - type: ai
        to: check_day
        when: The caller picked a day.
        collect:
          - {name: day, type: text, description: The day of the week.}
      - {type: ai, to: held, when: No day suits the caller.}
  - id: check_day
    type: line
    say: So the driver comes on {day}. Is that right?
    paths:
      - {type: ai, to: ask_place, when: The caller agrees.}
      - type: ai
        to: day_changed
        when: The caller wants another day.
        collect:
          - {name: day, type: text, description: The day of the week.}
  - id: ask_place
    type: line
    say: Good. If you are out, where can the driver leave it?
    paths:
      - type: ai
        to: ask_rating
        when: The caller named a place.
        collect:
          - {name: place, type: text, description: Where to leave the parcel.}
  - id: day_changed
    type: reply
    instructions: '[step:day_changed] Confirm the new day and ask where the driver can leave the parcel.'
    paths:
      - type: ai
        to: ask_rating
        when: The caller named a place.
        collect:
          - {name: place, type: text, description: Where to leave the parcel.}
  - id: ask_rating
    type: line
    say: Noted. Last of all, from one to five, how was this call?
    paths:
      - type: rule
        to: farewell
        rules:
          - {field: _step_turns, op: gte, value: 1}
  - {id: held, type: line, say: It will wait at the depot for ten days. Goodbye., tool: hang_up}
  - {id: claims, type: line, say: Our claims team will ring you today. Goodbye., tool: hang_up}
  - {id: farewell, type: line, say: Thank you for choosing Swift Parcels. Goodbye., tool: hang_up}
