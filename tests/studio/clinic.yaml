# Every kind of step and of path.
name: Harbor Dental
welcome: Hi {callee_name}, this is Harbor Dental. How can I help?
briefing: You are the receptionist. Keep answers short.
variables:
  callee_name: {type: text, default: there}
  balance: {type: number, default: 0}
call: {timezone: America/New_York, failure_step: human}
knowledge: {library: faq}
tools:
  - {name: book_slot, type: http, method: POST, url: "https://example.com/slots", parameters: [{name: day, type: date}]}
  - {name: front_desk, type: transfer, number: "+15555550123"}
first_step: greet
anywhere:
  - {type: ai, to: human, when: The caller asks for a person}
steps:
  - id: greet
    type: reply
    instructions: Find out what the caller needs, and on which day.
    say: Would you like an appointment?
    paths:
      - type: ai
        to: route
        when: Wants an appointment
        collect: [{name: day, type: date, description: The day they want}]
      - {type: event, to: sorry, event: office_closed}
  - id: route
    type: branch
    paths:
      - {type: rule, to: ask_manager, rules: [{field: recipient_data.balance, op: gt, value: 500}]}
      - {type: always, to: book}
  - id: ask_manager
    type: approval
    instructions: May {callee_name} book with {balance} dollars unpaid?
    paths:
      - {type: outcome, outcome: approved, to: book}
      - {type: always, to: sorry}
  - id: book
    type: action
    tool: book_slot
    paths:
      - {type: outcome, outcome: ok, to: bye}
      - {type: outcome, outcome: unknown, to: human}
      - {type: always, to: sorry}
  - {id: bye, type: line, say: "You are booked. See you on {day}.", tool: hang_up}
  - {id: sorry, type: line, say: "Sorry, please call again later.", tool: hang_up}
  - {id: human, type: action, say: One moment., tool: front_desk, paths: [{type: always, to: sorry}]}
scenarios:
  - name: books a cleaning
    mocks: {book_slot: {body: {id: 7}}}
    turns: [{say: I need a cleaning on Friday, expect: {step: bye}}]
libraries:
  faq:
    Parking: There is free parking behind the clinic.
