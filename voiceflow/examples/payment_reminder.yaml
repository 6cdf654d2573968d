# An outbound reminder, made for a campaign whose list has a name and a balance. It names the amount only to the right
# person, moves on when your system sends the event payment_received, asks a team member before it grants more time,
# and stops calling whoever asks. In a test, choose the approval's outcome.
format: 1
name: Northwind Energy reminder
briefing: >-
  You are calling for Northwind Energy about an unpaid bill. You are speaking aloud, so use one or two short, polite
  sentences. State only facts that you were given. Never ask for card details, and never promise more time.
variables:
  callee_name: {type: text, default: the account holder, description: Who is being called}
  balance: {type: number, default: 120, description: "What they owe, in dollars"}
knowledge: {library: northwind_billing, passages: 2}
call:
  silence_repeat_seconds: 10
  silence_hangup_seconds: 180
  voicemail: {action: leave_message, message: This is Northwind Energy. Please call us back on this number. Thank you.}

tools:
  - {name: stop_calling, type: do_not_call, description: Never call this number again}

first_step: right_person

anywhere:
  - type: ai
    to: stop_calling
    urgent: true
    when: The caller asks not to be called again
    examples: [Stop calling me, Take me off your list, Don't call this number again, Remove my number]
  - type: ai
    to: goodbye
    name: bad_time
    when: The caller cannot talk now or wants to end the call
    examples: [I'm driving, This is a bad time, Call me later, Goodbye]
  - type: ai
    to: call_the_team
    when: The caller asks to speak to a person
    examples: [Get me a human, "Can I talk to someone?"]
  - {type: rule, to: goodbye, rules: [{field: _step_turns, op: gte, value: 6}]}

steps:
  - id: right_person
    type: line
    say: Hello, this is the automated assistant of Northwind Energy. Am I speaking with {callee_name}?
    on_stay: reply
    position: {x: 0, y: 0}
    paths:
      - {type: rule, to: goodbye, rules: [{field: _silences, op: gte, value: 2}]}
      - {type: ai, to: remind, when: The caller says yes, examples: [Speaking, That's me]}
      - type: ai
        to: wrong_person
        when: The caller says no, or is someone else
        examples: [Wrong number, She is not here, This is his wife, I'm her son]

  - id: remind
    type: line
    say: You have an open bill of {balance} dollars. Can you pay it today?
    on_stay: reply
    position: {x: 0, y: 220}
    paths:
      - {type: event, event: payment_received, to: paid}
      - {type: rule, to: goodbye, rules: [{field: _silences, op: gte, value: 3}]}
      - {type: ai, to: wait_for_payment, when: "The caller says yes, they will pay today"}
      - type: ai
        to: ask_day
        when: The caller says no, or needs more time to pay
        examples: [I can't afford it right now, Can I pay next week?, Not until I get paid]
      - type: ai
        to: disputed
        when: The caller has already paid, or disputes the bill
        examples: [I paid that last week, That amount is wrong, This bill is a mistake]

  - id: wait_for_payment
    type: line
    say: You can pay the {balance} dollars in the Northwind app. I will tell you when it arrives.
    on_stay: reply
    silence_repeat_seconds: 40
    position: {x: -380, y: 440}
    paths:
      - {type: event, event: payment_received, to: paid}
      - {type: rule, to: pay_later, rules: [{field: _silences, op: gte, value: 3}]}
      - type: ai
        to: pay_later
        when: The caller will pay after the call instead of now
        examples: [I'll do it later, I'll pay tonight, No need to wait]

  - id: ask_day
    type: line
    say: By which day could you pay?
    on_stay: reply
    skip_if_answered: true
    position: {x: 0, y: 440}
    paths:
      - {type: rule, to: goodbye, rules: [{field: _silences, op: gte, value: 3}]}
      - type: ai
        to: ask_team
        when: The caller gives a day
        collect: [{name: pay_by, type: date, description: The day by which they can pay}]

  - id: ask_team
    type: approval
    instructions: May {callee_name} pay {balance} dollars by {pay_by}?
    say: Let me ask a colleague. This can take up to a minute.
    timeout_seconds: 60
    position: {x: 0, y: 660}
    paths:
      - {type: outcome, outcome: approved, to: more_time}
      - {type: outcome, outcome: rejected, to: no_more_time}
      - {type: outcome, outcome: expired, to: no_answer_yet}

  - id: more_time
    type: line
    say: That is agreed. You have until {pay_by}. Goodbye.
    tool: hang_up
    position: {x: -380, y: 880}

  - id: no_more_time
    type: line
    say: I am sorry, we cannot offer that date. Please call our billing team to find another way. Goodbye.
    tool: hang_up
    position: {x: 0, y: 880}

  - id: no_answer_yet
    type: line
    say: Nobody is free to decide that now. I have noted your request, but it is not agreed yet. Goodbye.
    tool: hang_up
    position: {x: 380, y: 880}

  - id: paid
    type: line
    say: Your payment has just arrived. Thank you. Goodbye.
    tool: hang_up
    position: {x: -760, y: 660}

  - id: pay_later
    type: line
    say: You can pay in the app at any time today. Thank you. Goodbye.
    tool: hang_up
    position: {x: -380, y: 660}

  - id: disputed
    type: line
    say: Thank you for telling me. I have noted it for our billing team to check. Goodbye.
    tool: hang_up
    position: {x: 380, y: 440}

  - id: call_the_team
    type: line
    say: I can't put you through from this call. You can reach our team on the number in the Northwind app. Goodbye.
    tool: hang_up
    position: {x: 800, y: 660}

  - id: wrong_person
    type: line
    say: Sorry to have troubled you. Goodbye.
    tool: hang_up
    position: {x: 380, y: 220}

  - id: stop_calling
    type: action
    tool: stop_calling
    position: {x: 800, y: 0}
    paths:
      - {type: outcome, outcome: ok, to: stopped}
      - {type: outcome, outcome: unknown, to: stop_noted}
      - {type: outcome, outcome: failed, to: stop_noted}

  - id: stopped
    type: line
    say: Understood. We will not call this number again. Goodbye.
    tool: hang_up
    position: {x: 800, y: 220}

  - id: stop_noted
    type: line
    say: I could not change that myself, so I have noted it for our team. Goodbye.
    tool: hang_up
    position: {x: 1180, y: 220}

  - id: goodbye
    type: line
    say: I will leave it there for now. Goodbye.
    tool: hang_up
    position: {x: 800, y: 440}

libraries:
  northwind_billing:
    Bills: |
      Who is this? Who is calling? What is this about?
      This is Northwind Energy, your electricity supplier, calling about your account.

      How can I pay? Can I pay by card over the phone?
      You can pay in the Northwind app or by bank transfer. We never take card details on a call.

      Is there a late fee?
      There is no late fee in the first thirty days.

      Is this a scam? How do I know that this is real?
      Your account in the Northwind app shows the same bill.

      Am I talking to a real person or a robot?
      I am an automated assistant.

scenarios:
  - name: pays while on the line
    variables: {callee_name: Maria Lopez, balance: 85}
    turns:
      - {say: "Yes, speaking", expect: {step: remind}}
      - {say: "Yes, I can", expect: {step: wait_for_payment}}
      - {event: payment_received, expect: {step: paid}}
  - name: the payment arrives before the reminder is given
    turns: [{event: payment_received, expect: {step: right_person}}, {say: "Yes", expect: {step: paid}}]
  - name: will pay after the call
    turns: [{say: "Yes"}, {say: "Yes"}, {say: I'll do it later, expect: {step: pay_later}}]
  - name: is granted more time
    now: "2027-03-01T15:00:00Z"
    approval_outcome: approved
    turns: [{say: "Yes"}, {say: "No, I need more time"}, {say: March 15th, expect: {step: more_time}}]
    expect: {collected_fields: {pay_by: "2027-03-15"}}
  - name: is refused more time
    approval_outcome: rejected
    turns: [{say: "Yes"}, {say: "No"}, {say: Friday, expect: {step: no_more_time}}]
  - name: nobody decides in time
    approval_outcome: expired
    turns: [{say: "Yes"}, {say: "No"}, {say: Friday, expect: {step: no_answer_yet}}]
  - name: has already paid
    turns: [{say: "Yes"}, {say: I already paid that bill, expect: {step: disputed}}]
  - name: someone else answers and hears no amount
    turns: [{say: "No, wrong number", expect: {step: wrong_person, not_contains: [dollars]}}]
  - name: asks not to be called
    turns: [{say: Stop calling me, expect: {step: stopped, tool: stop_calling}}]
  - name: asks who is calling, then for a person, and hears no amount
    turns: [{say: "Who is this?", expect: {step: right_person}}, {say: "Can I speak to a person, please?"}]
    expect: {step: call_the_team, not_contains: [dollars]}
  - name: cannot talk
    turns: [{say: "I'm driving, call me later", expect: {step: goodbye}}]
  - name: says nothing
    turns: [{silence: true}, {silence: true, expect: {step: goodbye}}]
