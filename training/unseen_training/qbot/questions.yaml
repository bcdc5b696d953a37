# Q-BOT's questions. None may ask who someone is, or about race, age, gender, body, clothing or
# what was said.
#
#   text          {you} is "you" or "they"; {seen} is what the maps show. From the answers, through
#                 the lists at the end, come {thing} (its use not yet told), {used}, {place},
#                 {first_doing} and {last_doing}
#   topic         a topic is asked about once; `next` and `more` again after each new action
#   choices       answers to tap
#   seen          asked first, when the maps show one of these changes
#   at_once       asked first, whenever it applies
#   needs/unless  what must, or must not, be known from the maps or the answers
#   after_words   asked only once an answer has used one of these words
#   unless_words  not asked once an answer has used or denied one of these words
questions:
  seen_change:
    text: "{seen} What happened?"
    topic: opening
    seen: [went_low, stayed_low, got_up, came, left]
  seen_person: {text: "{seen} What was going on?", topic: opening, seen: [stayed]}
  seen_nobody: {text: "{seen} Did anything happen?", topic: opening, seen: [nobody], choices: &closed ["Yes", "No"]}
  seen_fall:
    text: Did someone fall?
    choices: *closed
    seen: [went_low]
    needs: [floor]
    unless: [action]
    unless_words: [fall, fell, trip, slip, faint, collapse]
  what_it_was: {text: "What was it?", needs: [bare_yes], at_once: true}

  happened: {text: "What happened?", topic: opening, unless: [action]}
  doing: {text: "What were {you} doing there?", unless: [action]}
  start: {text: "What were {you} doing at the beginning?", unless_words: [first, beginning]}
  coming_in: {text: "What did {you} do after walking into the room?", after_words: [enter, come]}
  happened_next: {text: "What happened next?", topic: next, needs: [action]}
  did_next: {text: "What did {you} do next?", topic: next, needs: [action]}
  afterwards: {text: "What did {you} do afterwards?", topic: next, needs: [action]}
  after_that: {text: "What did {you} do after that?", topic: next, needs: [action]}
  what_else: {text: "What else did {you} do?", topic: more, needs: [action]}
  else_happened: {text: "What else happened?", topic: more, needs: [action]}
  else_in_room: {text: "Did {you} do anything else in the room?", topic: more, needs: [action], choices: *closed}
  anything_else: {text: "Was there anything else?", choices: *closed, needs: [told]}
  end: {text: "How did it end?", topic: end, unless_words: [end, finally], needs: [told]}
  doing_at_end: {text: "What were {you} doing at the end?", topic: end, unless_words: [end, finally], needs: [asked]}

  room: {text: "What room were {you} in?", topic: room, unless: [room]}
  where: {text: "Where did this happen?", topic: room, unless: [room], needs: [action]}
  how_many: {text: "How many people were there?", topic: people, unless: [people], choices: [One, Two, Three]}
  company: {text: "Was anyone else in the room?", topic: people, unless: [people], needs: [action], choices: *closed}
  other_person: {text: "What was the other person doing?", needs: [company, action]}
  holding: {text: "Were {you} holding anything?", choices: *closed, unless_words: [hold, carry]}
  pick_up: {text: "Did {you} pick anything up?", choices: *closed, unless_words: [pick, grab]}
  take_out: {text: "Did {you} take anything out?", choices: *closed, after_words: [open, look], unless_words: [take, grab]}
  put_away: {text: "Did {you} put anything away?", choices: *closed, unless_words: [put, set, place]}
  eat: {text: "Did {you} eat or drink anything?", choices: *closed, unless_words: [eat, drink, sip, bite]}
  clean: {text: "Were {you} cleaning anything?", choices: *closed, unless_words: [clean, wipe, wash, sweep]}
  looking: {text: "Were {you} looking at anything?", choices: *closed, unless_words: [look, watch, stare, read]}
  sitting: {text: "Were {you} sitting or standing?", choices: [Sitting, Standing], unless: [posture], unless_words: [sit, stand, lie, lay, walk, fall]}
  while_sitting: {text: "What did {you} do while sitting?", after_words: [sit]}
  while_standing: {text: "What did {you} do while standing there?", after_words: [stand]}
  get_up: {text: "Did {you} get up?", choices: *closed, unless: [coming], after_words: [sit, lie, lay, fall, sleep], unless_words: [stand, up]}
  come_in: {text: "Did {you} walk into the room?", choices: *closed, unless: [coming], unless_words: [enter, come, into]}
  leave: {text: "Did {you} leave the room at the end?", choices: *closed, unless: [coming], unless_words: [leave, exit, stay, out]}
  go_where: {text: "Where did {you} go?", after_words: [leave, exit, walk, run], unless_words: [to, into]}

  thing: {text: "What did {you} do with the {thing}?"}
  thing_again: {text: "Did {you} do anything else with the {used}?", choices: *closed}
  at_place: {text: "What else did {you} do {place}?"}
  after: {text: "What did {you} do after {last_doing}?"}
  before: {text: "What did {you} do before {first_doing}?"}

# A follow-up names only words from these lists, so that it can never be about a person or clothes.
things: [
  backpack, bag, bags, ball, basket, blanket, blankets, book, books, bottle, bowl, box, boxes,
  bread, broom, brush, bucket, camera, can, case, cellphone, cereal, charger, chips, cloth, coffee,
  computer, container, cup, cups, dish, dishes, drink, food, frame, glass, groceries, hammer, item,
  items, jar, kettle, key, keys, knife, ladder, laptop, laundry, letter, lid, magazine, mail,
  medicine, milk, mop, mug, newspaper, notebook, object, package, pan, paper, papers, parcel, pen,
  phone, photo, picture, pill, pillow, pillows, pills, plate, plates, pot, rag, remote, sandwich,
  sheet, shopping, snack, spoon, tablet, tea, tool, towel, towels, toy, toys, tray, umbrella,
  vacuum, wallet, water,
]
# Each with the word that says "there".
fixtures: {
  bathroom: in, bed: "on", bedroom: in, blinds: at, cabinet: at, chair: in, closet: at, couch: "on",
  counter: at, cupboard: at, curtain: at, curtains: at, desk: at, door: at, doorknob: at,
  doorway: in, drawer: at, dresser: at, dryer: at, floor: "on", fridge: at, garage: in, hall: in,
  hallway: in, kitchen: in, lamp: by, light: by, lights: by, machine: at, mirror: at, oven: at,
  pantry: in, refrigerator: at, room: in, shelf: at, sink: at, sofa: "on", stairs: "on", stove: at,
  table: at, television: by, tv: by, window: at,
}
verbs: [
  carry, check, clean, climb, close, come, cook, drink, drop, eat, empty, enter, fill, fix, fold,
  get, go, grab, hold, leave, lie, lock, look, make, move, open, pick, place, play, pour, put, read,
  run, set, shut, sit, stand, stir, sweep, take, throw, tidy, toss, turn, use, vacuum, walk, wash,
  watch, wipe, work,
]
verbs_alone: [
  come in, cook, drink, eat, get up, laugh, lie down, read, sit down, sneeze, stand up, wake up,
  walk in,
]
