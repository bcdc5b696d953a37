# What made-up residents tell of. "~" stands for the subject's own: my, her, their.
activities: >-
  make tea, make a coffee, make breakfast, make lunch, make dinner, make toast, make a sandwich,
  make the bed, make a mess, get water, get a glass of water, get a snack, get ~ charger, get up,
  get dressed, get home, get home from work, get ready for bed, get ready for school, get into bed,
  get out of bed, get out of the shower, get something from the fridge, get back from the shops,
  have lunch, have a nap, have a shower, have a lie down, have a cup of tea, have a fall, eat soup,
  eat cereal, eat an apple, eat some crisps, eat leftovers, drink some milk, drink juice, cook rice,
  cook pasta for dinner, bake bread, boil some eggs, chop onions, heat up soup, burn the toast,
  wash the dishes, wash up, wash ~ hands, do the laundry, do the dishes, do yoga, do some stretches,
  do ~ homework, do ~ exercises, load the dishwasher, empty the bin, take out the trash,
  take the bins out, take ~ pills, take ~ medicine, take a nap, take off ~ shoes, take the dog out,
  put the kettle on, put the shopping away, put on ~ coat, put the baby to bed, put ~ phone on charge,
  put a wash on, fold towels, iron a shirt, hang up the washing, vacuum the rug, hoover, mop the floor,
  sweep up, tidy up, clean the windows, wipe the counter, dust the shelves, water the plants,
  feed the cat, feed the dog, feed the fish, feed the baby, let the cat in, let the dog out,
  walk the dog, play with the dog, play the piano, play on the floor, play cards, watch tv,
  watch a film, watch the news, read a book, read the paper, read in bed, listen to music,
  work on ~ laptop, check ~ phone, check the oven, check on the baby, answer the door,
  answer the phone, call ~ sister, talk on the phone, write a letter, look for ~ glasses,
  look for the remote, look out of the window, find ~ wallet, lose ~ balance, drop ~ keys,
  drop a plate, drop ~ phone behind the sofa, spill some coffee, spill water on the floor,
  break a glass, knock over a vase, knock the lamp over, pick up a pen, pick up the toys,
  pick it up, grab ~ bag, bring in the groceries, bring a parcel, carry a box upstairs,
  move the table, fix the tap, change a light bulb, change the sheets, open the window,
  open the curtains, close the blinds, shut the door, lock the back door, unlock the door,
  turn off the light, turn the heating on, switch on the lamp, plug in the heater, charge ~ tablet,
  sit down, sit on the bed, sit on the sofa, sit at the desk, sit on the floor, stand up,
  stand by the window, lie down, lie on the sofa, lie down for a bit, rest, sleep, fall asleep,
  fall asleep on the couch, fall, fall over, fall off the chair, fall out of bed, trip,
  trip on the rug, trip over a cable, slip, slip on the wet floor, faint, bump into the table,
  hit ~ head, hurt ~ knee, cut ~ finger, kneel down, bend down to tie a lace, wake up, wake up early,
  come in, come home, come back, come downstairs, come over for dinner, come to fix the boiler,
  go to bed, go out, go to the toilet, go to work, go upstairs, go back to sleep, go for a run,
  go outside to get the post, leave, leave the room, leave for school, leave the tap running,
  walk past, walk through, walk to the kitchen, run around, pop in, stop by, visit, arrive,
  dance, exercise, stretch, sneeze, cough, study, knit, paint the wall, pack a suitcase,
  wrap presents, brush ~ teeth, dry ~ hair, try to reach the top shelf, start cooking,
  finish eating, forget ~ umbrella, deliver a package, jump on the bed, climb onto the counter,
  chase a fly, bark at the postman, scratch the sofa, steal a sausage, hide under the table,
  help me up, give me a hand, bring me some soup, wake me up, borrow my laptop, move my chair
# Each is a verb phrase as it is typed, with "was" and "am" for the first person.
states: >-
  was thirsty, was hungry, was tired, was in bed, was asleep, was at work, was out, was on the phone,
  was in a hurry, was cold, am fine, am ok, am okay now, am on the floor, am home, felt dizzy,
  felt sick, feel better now, need help, have a headache, have fallen, could not sleep,
  could not get up, can not get up, can not find ~ glasses, could not reach it, wanted a drink,
  needed the loo, had to sit down, heard a noise, think it was the cat, forgot something
happenings: >-
  the doorbell rang, the phone rang, the smoke alarm went off, the power went out, a picture fell
  off the wall, the wind blew the door shut, the window was open, the floor was wet, the light came
  on, the kettle boiled, the sink overflowed, a parcel arrived, the robot vacuum got stuck, it was
  dark, it started raining, the tv was on, a bird flew in, the chair broke, the oven would not turn
  on, there was a spider, there was a leak, my back hurts, my leg gave way, my phone died, our dinner
  burned, it was the cat, it was me, that was my son, it was probably the dog, the shelf came down,
  the kids were playing, the guests left, two friends came round, dinner was ready, it hurt a bit
details: >-
  again, for a while, for 10 minutes, at 7, at 6:30, at 11:15, at 9:45pm, around 3pm, for $20, this morning, last night, earlier,
  quickly, slowly, by accident, as usual, twice, after lunch, before bed, before work, in the dark,
  in the kitchen, in the hallway, on the way out, with {name}, for {name}, with ~ friend, too, first
relatives: >-
  mum, mom, dad, mother, father, son, daughter, wife, husband, partner, sister, brother, gran,
  grandma, grandad, nan, aunt, uncle, niece, friend, neighbour, roommate, flatmate, carer, toddler,
  cat, dog, little brother, landlord
others: >-
  the cat, the dog, the puppy, the baby, the cleaner, the plumber, the nurse, the babysitter,
  the delivery driver, a friend, a neighbour, someone, somebody, he, she, mum, dad, grandma
names: >-
  Tom, Anna, Priya, José, Renée, Ahmed, Mei, Oliver, Sam, Kate, Bob, Luca, Noor, Ivan, Aisha, Bjørn,
  Chloé, Jack, Emma, Max, Luna, Pepper, Ginger, Mochi, Rex, Daisy, Mark, Rose, Bill, Mrs Lee, Dr Rao
objects: >-
  a cup, a book, the remote, my phone, my keys, a towel, some papers, a box, the laptop, a pen,
  a bottle of water, my bag, a plate, the post, a blanket, keys, a broom, the shopping
foods: >-
  toast, tea, coffee, a sandwich, an orange, some soup, water, crackers, a banana, pizza, cereal
chores: >-
  laundry, yoga, the dishes, homework, some work, chores, a puzzle, the ironing, my exercises
rooms: >-
  kitchen, bedroom, bathroom, living room, hallway, garage, office, dining room, lounge, spare room
stores: >-
  shelf, cupboard, fridge, drawer, table, floor, closet, counter
