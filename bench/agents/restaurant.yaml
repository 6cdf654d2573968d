# The rig's restaurant scenario. Its stand-in model knows a reply step by the [step:...] in its instructions.
name: The Copper Pot
briefing: You take bookings for the Copper Pot, a restaurant. Be warm and brief. The vegetarian menu has five main courses.
first_step: hello
steps:
  - id: hello
    type: line
    say: Good evening, this is the Copper Pot. How may I help you?
    paths:
      - {type: ai, to: party, when: The caller wants a table.}
      - {type: ai, to: takeaway, when: The caller wants to order food to take away.}
      - {type: ai, to: manager, when: The caller has a complaint or asks for the manager.}
  - id: party
    type: reply
    instructions: '[step:party] Welcome the booking and ask how many people are coming.'
    paths:
      - type: ai
        to: sittings
        when: The caller said how many are coming.
        collect:
          - {name: guests, type: text, description: 'How many people, in words.'}
      - {type: ai, to: manager, when: The caller wants to hire the whole restaurant.}
  - id: sittings
    type: line
    say: A table for {guests}. We have half past six or a quarter past eight.
    paths:
      - type: ai
        to: diet
        when: The caller chose a sitting.
        collect:
          - {name: sitting, type: text, description: 'The time of the sitting, in words.'}
      - {type: ai, to: manager, when: Neither sitting suits the caller.}
  - id: diet
    type: reply
    instructions: '[step:diet] Repeat the time and ask about allergies. Answer any question briefly.'
    paths:
      - type: ai
        to: allergy_noted
        when: Someone has an allergy.
        collect:
          - {name: allergy, type: text, description: The food to avoid.}
      - {type: ai, to: plain_name, when: Nobody has an allergy.}
  - id: allergy_noted
    type: line
    say: The kitchen will leave out the {allergy}. What name shall I put it under, so that we can find you at the door?
    paths:
      - type: ai
        to: read_back
        when: The caller gave a name.
        collect:
          - {name: surname, type: text, description: The name for the booking.}
  - id: plain_name
    type: line
    say: Very well. What name shall I put it under?
    paths:
      - type: ai
        to: read_back
        when: The caller gave a name.
        collect:
          - {name: surname, type: text, description: The name for the booking.}
  - id: read_back
    type: line
    say: That makes {guests} at {sitting}, under {surname}. May I confirm it?
    paths:
      - {type: ai, to: reserved, when: The caller confirms.}
      - {type: ai, to: party, when: The caller says that something is wrong.}
  - id: reserved
    type: reply
    instructions: '[step:reserved] Say that the table is reserved and ask whether the caller needs more.'
    paths:
      - {type: ai, to: good_night, when: The caller needs nothing more.}
      - {type: ai, to: party, when: The caller wants to change the booking.}
  - {id: takeaway, type: line, say: Orders to take away go through our website. Good night., tool: hang_up}
  - {id: manager, type: line, say: I will ask the manager to ring you back. Good night., tool: hang_up}
  - {id: good_night, type: line, say: 'Until tomorrow, then. Good night.', tool: hang_up}
