# A clinic's booking line: it knows patients by their number, reads a booking back before making it, and puts an
# emergency first at any step. The patients are sample rows. Until you give book_visit your diary's URL and turn its
# writes on, a live call leaves the request in its record for the front desk; a test simulates the booking.
format: 1
name: Harbor Clinic
briefing: >-
  You answer the phone for Harbor Clinic. You are speaking aloud, so use one or two short sentences. State only facts
  that you were given, and never give medical advice.
knowledge: {library: harbor_clinic, passages: 2}
call: {timezone: America/New_York, failure_step: front_desk, silence_repeat_seconds: 8, silence_hangup_seconds: 45}

tools:
  - name: find_patient
    type: lookup
    description: Find the patient who has the caller's number
    where: {phone: "{_from}"}
    rows:
      - {phone: "+15555550142", first_name: Maria, name: Maria Lopez}
      - {phone: "+15555550177", first_name: Sam, name: Sam Taylor}
    keep: {name: name}
  - name: book_visit
    type: http
    description: Book the visit in the clinic's diary
    method: POST
    url: https://diary.example.com/visits
    parameters:
      - {name: name, type: text}
      - {name: day, type: date}
      - {name: time, type: time}
    confirm: true
    writes_enabled: false
  - {name: desk_phone, type: transfer, number: "+15555550123", description: The front desk}

first_step: find_patient

anywhere:
  - type: ai
    to: emergency
    urgent: true
    when: The caller describes a medical emergency
    examples: [I have chest pain, I can't breathe, He is unconscious, The bleeding won't stop, I think it's a stroke]
  - type: ai
    to: front_desk
    when: The caller asks to speak to a person
    examples: [Can I talk to the receptionist?, Get me a human, Front desk please]
  - type: ai
    to: goodbye
    name: give_up
    when: The caller wants to stop and end the call without booking
    examples: [Never mind, Forget it, I'll call back later, Goodbye]
  - {type: rule, to: nobody_there, rules: [{field: _silences, op: gte, value: 3}]}
  - {type: rule, to: front_desk, rules: [{field: _step_turns, op: gte, value: 6}]}

steps:
  - id: find_patient
    type: action
    tool: find_patient
    save_as: patient
    position: {x: 0, y: 0}
    paths:
      - {type: outcome, outcome: ok, to: greet_patient}
      - {type: always, to: greet}

  - id: greet_patient
    type: line
    say: Hello {patient.first_name}, this is Harbor Clinic.
    wait: false
    position: {x: -190, y: 220}
    paths: [{type: always, to: offer}]

  - id: greet
    type: line
    say: Thanks for calling Harbor Clinic.
    wait: false
    position: {x: 190, y: 220}
    paths: [{type: always, to: offer}]

  - id: offer
    type: line
    say: Would you like to book a visit?
    on_stay: reply
    position: {x: 0, y: 440}
    paths:
      - type: ai
        to: ask_name
        when: The caller says yes, or wants to book a visit or an appointment
        examples: [I need to see a doctor, I just need a check-up, Can I come in this week?]
      - type: ai
        to: front_desk
        name: other_matter
        when: The caller wants to cancel or move an appointment, or needs a prescription or test results
        examples: [I have to cancel my appointment, I need to reschedule, I need a refill, Are my results in?]
      - {type: ai, to: goodbye, when: The caller says no}

  - id: ask_name
    type: line
    say: What is the patient's name?
    on_stay: reply
    skip_if_answered: true
    position: {x: 0, y: 720}
    paths:
      - type: ai
        to: ask_day
        when: The caller gives a name
        collect: [{name: name, type: text, description: The patient's name}]

  - id: ask_day
    type: line
    say: Which day suits you?
    on_stay: reply
    skip_if_answered: true
    position: {x: 0, y: 990}
    paths:
      - type: ai
        to: ask_time
        when: The caller gives a day
        collect: [{name: day, type: date, description: The day of the visit}]

  - id: ask_time
    type: line
    say: And at what time?
    on_stay: reply
    skip_if_answered: true
    position: {x: 0, y: 1210}
    paths:
      - type: ai
        to: book
        when: The caller gives a time
        collect: [{name: time, type: time, description: The time of the visit}]

  - id: book
    type: action
    tool: book_visit
    position: {x: 0, y: 1430}
    paths:
      - {type: outcome, outcome: ok, to: booked}
      - {type: outcome, outcome: declined, to: start_again}
      - {type: outcome, outcome: unknown, to: unsure}
      - {type: outcome, outcome: failed, to: noted}

  - id: start_again
    type: line
    say: All right, let's try again.
    wait: false
    position: {x: -380, y: 1430}
    paths: [{type: always, to: ask_name}]

  - id: booked
    type: line
    say: You are booked for {day} at {time}. Goodbye.
    tool: hang_up
    position: {x: -380, y: 1650}

  - id: noted
    type: line
    say: I can't book it myself right now, so I have noted your request. The front desk will confirm it. Goodbye.
    tool: hang_up
    position: {x: 0, y: 1650}

  - id: unsure
    type: line
    say: I could not tell whether that went through. The front desk will check it and call you. Goodbye.
    tool: hang_up
    position: {x: 380, y: 1650}

  - id: emergency
    type: line
    say: This may be an emergency. Please hang up and call 9 1 1 now.
    tool: hang_up
    position: {x: 800, y: 0}

  - id: front_desk
    type: action
    say: I will put you through to the front desk.
    tool: desk_phone
    position: {x: 800, y: 220}
    paths: [{type: always, to: call_later}]

  - id: call_later
    type: line
    say: Please call again a little later. Goodbye.
    tool: hang_up
    position: {x: 800, y: 440}

  - id: goodbye
    type: line
    say: Thanks for calling. Goodbye.
    tool: hang_up
    position: {x: 800, y: 660}

  - id: nobody_there
    type: line
    say: I can't hear you, so I will hang up. If this is an emergency, call 9 1 1.
    tool: hang_up
    position: {x: 800, y: 880}

libraries:
  harbor_clinic:
    The clinic: |
      What are your opening hours? When do you close? Are you open at the weekend?
      We are open Monday to Friday, from eight in the morning to six in the evening.

      Where is the clinic? What is the address?
      We are at 40 Harbor Street, on the ground floor.

      Is there parking?
      There is free parking in front of the clinic.

      Do you take my insurance? How much does a visit cost?
      We take most insurance plans. Without one, a visit costs $90.

      What should I bring?
      Please bring your insurance card and a list of your medicines.

      Am I talking to a real person or a robot?
      I am an automated assistant.

scenarios:
  - name: a known patient books without giving a name
    caller_number: "+15555550142"
    now: "2027-03-01T15:00:00Z"
    turns:
      - {say: Yes please, expect: {step: ask_day}}
      - {say: Thursday, expect: {step: ask_time}}
      - {say: Ten thirty in the morning, expect: {step: book, contains: [Maria Lopez, Thursday]}}
      - {say: "Yes", expect: {step: booked, tool: book_visit}}
    expect: {collected_fields: {name: Maria Lopez, day: "2027-03-04", time: "10:30"}}
  - name: a new patient asks about parking, and the diary is down
    mocks: {book_visit: {status: 503}}
    turns:
      - {say: I'd like to book an appointment, expect: {step: ask_name}}
      - {say: "Is there parking?", expect: {step: ask_name, contains: [parking]}}
      - say: Alex Chen
      - say: Tomorrow at 2 pm
      - {say: "Yes", expect: {step: noted, not_contains: [are booked]}}
  - name: the diary does not answer
    caller_number: "+15555550177"
    mocks: {book_visit: {error: timeout}}
    turns: [{say: "Yes"}, {say: Friday at 9 am}, {say: "Yes", expect: {step: unsure}}]
  - name: says no to the read-back, then gives up
    caller_number: "+15555550177"
    turns:
      - say: "Yes"
      - say: Friday at 9 am
      - {say: "No", expect: {step: ask_name}}
      - {say: "Never mind, goodbye", expect: {step: goodbye}}
  - name: an emergency interrupts the booking
    turns: [{say: "Yes"}, {say: My husband has chest pain and can't breathe, expect: {step: emergency}}]
  - name: denies an emergency, not the visit
    turns: [{say: "it's not an emergency, I just need a checkup", expect: {step: ask_name}}]
  - name: asks for a person
    turns: [{say: "Can I speak to a person?", expect: {transfer: true}}]
  - name: wants to cancel, and the desk does not answer
    mocks: {desk_phone: {error: no answer}}
    turns: [{say: I need to cancel my appointment, expect: {step: call_later}}]
  - name: wants no visit
    turns: [{say: No thanks, expect: {step: goodbye}}]
  - name: says nothing
    turns: [{silence: true}, {silence: true}, {silence: true, expect: {step: nobody_there}}]
