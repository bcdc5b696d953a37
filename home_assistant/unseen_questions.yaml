blueprint:
  name: "unseen: answer from a notification"
  description: >-
    Sends each question of an unseen device to your phones, and carries the reply back.
    Set `answers: true` under `mqtt` in the device's config.
    The questions pass through the push services of Home Assistant, Google and Apple.
  domain: automation
  homeassistant:
    min_version: 2024.10.0
  input:
    phones:
      name: Phones
      description: Each needs the companion app, with notifications allowed.
      selector:
        device:
          multiple: true
          filter:
            integration: mobile_app
    only_device:
      name: Only this device
      description: A device's `mqtt.id`. Leave it empty for every unseen device on the broker.
      default: ""
      selector:
        text:

# Nothing is remembered between runs: an action is named unseen:KEY:WHAT, and KEY starts with the
# device's id. The queue keeps "closed" behind the question that it clears.
mode: queued
max: 200

# A trace would be one more copy of the answers.
trace:
  stored_traces: 0

variables:
  phones: !input phones
  only_device: !input only_device

triggers:
  - trigger: mqtt
    id: from_device
    topic: unseen/+/question
    qos: 1
  - trigger: event
    id: from_phone
    event_type: mobile_app_notification_action

# The apps take a one-word message, such as command_dnd, as an order, so none is passed on.
conditions: >-
  {% set only = only_device | trim %}
  {% if trigger.id == 'from_device' %}
    {% set news = trigger.payload_json | default(none) %}
    {{ only in ['', trigger.topic.split('/')[1]]
       and news is mapping
       and news.get('tag') is string
       and (news.get('type') == 'closed'
            or news.get('type') in ['question', 'refused']
               and news.get('text') is string
               and news.text is not match('\\s*\\w*\\s*$')) }}
  {% else %}
    {% set action = trigger.event.data.get('action') | string %}
    {{ action is match('unseen:[A-Za-z0-9-]+[.][A-Za-z0-9.-]+:([0-2]|skip|text)$')
       and only in ['', action.split(':')[1].split('.')[0]] }}
  {% endif %}

# Each `data` is one template that yields a whole mapping. A template of its own for a text would
# turn "123" into a number and "[1]" into a list.
actions:
  - if:
      - condition: trigger
        id: from_phone
    then:
      - alias: Carry the reply to the device
        action: mqtt.publish
        data: >-
          {% set _, key, what = trigger.event.data.action.split(':') %}
          {% if what == 'text' %}
            {% set reply = {'key': key, 'text': trigger.event.data.get('reply_text')} %}
          {% elif what == 'skip' %}
            {% set reply = {'key': key, 'skip': true} %}
          {% else %}
            {% set reply = {'key': key, 'choice': what | int} %}
          {% endif %}
          {{ {'topic': 'unseen/' ~ key.split('.')[0] ~ '/reply', 'qos': 1, 'payload': reply | to_json} }}
    else:
      - repeat:
          for_each: "{{ phones }}"
          sequence:
            - alias: Pass over a phone that has been removed
              condition: template
              value_template: "{{ device_attr(repeat.item, 'name') is not none }}"
            - alias: Show, replace or clear the notification
              continue_on_error: true
              action: "notify.{{ ('mobile_app_' ~ device_attr(repeat.item, 'name')) | slugify }}"
              data: >-
                {% set news = trigger.payload_json %}
                {% set title = news.get('camera', '') | replace('_', ' ') or 'unseen' %}
                {% set style = {'channel': 'unseen', 'priority': 'high', 'alert_once': true} %}
                {% if news.type == 'closed' %}
                  {{ {'message': 'clear_notification', 'data': {'tag': news.tag}} }}
                {% elif news.type == 'refused' %}
                  {# Under the question's tag, it would replace the next question. #}
                  {% set data = dict(style, tag=news.tag ~ '-refused', push={'sound': 'none'}) %}
                  {{ {'title': title, 'message': news.text, 'data': data} }}
                {% else %}
                  {% set name = 'unseen:' ~ news.key ~ ':' %}
                  {% set made = namespace(buttons=[]) %}
                  {% for choice in news.choices %}
                    {% set made.buttons = made.buttons + [{'action': name ~ loop.index0, 'title': choice}] %}
                  {% endfor %}
                  {% set skip = {'action': name ~ 'skip', 'title': 'Skip'} %}
                  {% set reply = {'action': name ~ 'text', 'title': 'Reply', 'behavior': 'textInput'} %}
                  {# Android shows three actions, and one must be the reply. #}
                  {% set room = 3 if device_attr(repeat.item, 'manufacturer') == 'Apple' else 2 %}
                  {% set data = dict(style, tag=news.tag, actions=(made.buttons + [skip])[:room] + [reply]) %}
                  {# Any other kind of link could start an app. #}
                  {% if news.get('link') is string and news.link.startswith('https://') %}
                    {% set data = dict(data, url=news.link, clickAction=news.link) %}
                  {% endif %}
                  {# iOS has no alert_once. #}
                  {% if news.get('follow_up') or news.get('again') %}
                    {% set data = dict(data, push={'sound': 'none'}) %}
                  {% endif %}
                  {{ {'title': title, 'message': news.text, 'data': data} }}
                {% endif %}
