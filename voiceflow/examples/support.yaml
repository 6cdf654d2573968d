# A support line that answers from its knowledge, and hands over to a person with a spoken summary when it cannot help.
# With no language model it reads out the passage that fits. When nobody takes the call, it takes a message.
format: 1
name: Lumen Internet support
welcome: Thanks for calling Lumen Internet. What can I help you with?
briefing: >-
  You answer the support line of Lumen Internet, a home broadband provider. You are speaking aloud, so use one or two
  short sentences. Answer only from the knowledge that you were given; if it does not cover the question, say so and
  offer a colleague.
variables:
  problem: {type: text, default: they did not say, description: Stands in until the caller has described it}
knowledge: {library: lumen_support, passages: 3}
call: {failure_step: hand_over, silence_repeat_seconds: 10, silence_hangup_seconds: 45}

tools:
  - name: support_team
    type: transfer
    description: The support team's phone
    number: "+15555550124"
    warm: true
    summary: "A Lumen customer needs help. In their words: {problem}."

first_step: help

anywhere:
  - {type: rule, to: nobody_there, rules: [{field: _silences, op: gte, value: 3}]}

steps:
  - id: help
    type: reply
    instructions: Answer the caller's question, then ask whether there is anything else.
    say: You can ask me a question, or ask for a person.
    min_confidence: 0.8  # A wrong move here hangs up on someone who still needs help.
    position: {x: 0, y: 0}
    paths:
      - {type: rule, to: ask_problem, rules: [{field: _step_turns, op: gte, value: 10}]}
      - type: ai
        to: ask_problem
        when: The caller asks to speak to a person
        examples: [Get me a human, Can I talk to an agent?]
      - type: ai
        to: ask_problem
        name: advice_failed
        when: The caller has tried the advice and the problem is still there
        examples: [I already tried that, That didn't work, It's still not working, It's still dead, Still nothing]
      - type: ai
        to: goodbye
        when: The caller says goodbye, or that the problem is solved
        examples: ["That's all, thanks", That's it, That fixed it, Goodbye]

  - id: ask_problem
    type: line
    say: I will get a colleague. In a few words, what should I tell them?
    position: {x: 0, y: 220}
    paths:
      - type: ai
        to: hand_over
        when: The caller describes their problem
        collect: [{name: problem, type: text, description: "The caller's problem, in their own words"}]
      - {type: rule, to: hand_over, rules: [{field: _step_turns, op: gte, value: 2}]}

  - id: hand_over
    type: action
    say: Thank you. Please hold while I call them.
    tool: support_team
    position: {x: 0, y: 440}
    paths: [{type: always, to: ask_number}]

  - id: ask_number
    type: line
    say: Which number can they call you back on?
    position: {x: 0, y: 660}
    paths:
      - {type: rule, to: goodbye, rules: [{field: _step_turns, op: gte, value: 4}]}
      - type: ai
        to: noted
        when: The caller gives a phone number
        collect: [{name: callback_number, type: phone, description: The number to call back}]
      - type: ai
        to: noted_this_number
        when: The caller wants to be called on the number that they are calling from
        examples: [This number, The one I'm calling from, Same number]
      - {type: ai, to: goodbye, when: The caller does not want to be called back, examples: [Never mind, No thanks]}

  - id: noted
    type: line
    say: I have left them a message to call {callback_number}. Goodbye.
    tool: hang_up
    position: {x: 0, y: 880}

  - id: noted_this_number
    type: line
    say: I have left them a message to call you on this number. Goodbye.
    tool: hang_up
    position: {x: 380, y: 880}

  - id: goodbye
    type: line
    say: Thanks for calling. Goodbye.
    tool: hang_up
    position: {x: 380, y: 220}

  - id: nobody_there
    type: line
    say: I can't hear you, so I will hang up. Please call again.
    tool: hang_up
    position: {x: 760, y: 220}

libraries:
  lumen_support:
    Connection: |
      What if my internet is down? Why is the connection not working? Why can I not get online?
      Unplug the router for thirty seconds, plug it in again, and wait two minutes for the light to turn green.

      Why is the light on the router red? What does a red light mean?
      A red light means that the router cannot see our network. Check that the grey cable is pushed in at both ends.

      Why is my internet slow? Why is the wifi weak, or why does it keep dropping?
      Move the router into the open, away from walls and the microwave. A cable is always faster than wifi.

      What is my wifi password? How do I change the password?
      The wifi password is on the label under the router. You can change it in the Lumen app, under Network.
    Account: |
      When is my bill due? How do I pay my bill?
      Bills are due on the first of each month. You can pay in the Lumen app.

      How much does it cost? Which plans do you have? Can I upgrade?
      The standard plan costs $40 a month, and the fast plan costs $60. You can change plans in the Lumen app.

      How do I cancel my contract? Is there a cancellation fee?
      You can cancel in the Lumen app with thirty days' notice, and there is no fee.

      What if I am moving house? Can I take my internet to a new address?
      Give us the new address in the Lumen app two weeks ahead, and we move your line for free.

      Am I talking to a real person or a robot?
      I am an automated assistant.

scenarios:
  - name: the advice does not help, and a side question is not the problem
    turns:
      - say: My internet is down
      - {say: no it's still dead, expect: {step: ask_problem}}
      - {say: "How long will this take?", expect: {step: ask_problem, collected_fields: {problem: null}}}
  - name: gets an answer and leaves
    turns:
      - {say: "Where do I find my wifi password?", expect: {step: help, contains: [label]}}
      - {say: "That's all, thanks", expect: {step: goodbye}}
  - name: is handed over when the advice does not help
    turns:
      - {say: My internet is down, expect: {step: help, contains: [router]}}
      - {say: "I already tried that, it didn't work", expect: {step: ask_problem}}
      - {say: The internet has been down since this morning, expect: {transfer: true}}
  - name: leaves a number when nobody takes the call
    mocks: {support_team: {error: no answer}}
    turns:
      - say: I want to speak to a person
      - {say: I was charged twice, expect: {step: ask_number}}
      - {say: 415 555 0134, expect: {step: noted}}
  - name: wants a call back on the same number
    mocks: {support_team: {error: no answer}}
    turns:
      - say: Get me a human
      - say: My router is broken
      - {say: The number I'm calling from, expect: {step: noted_this_number}}
  - name: says nothing
    turns: [{silence: true}, {silence: true}, {silence: true, expect: {step: nobody_there}}]
