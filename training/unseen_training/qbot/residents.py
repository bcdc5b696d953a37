"""Made-up dialogs as residents type them, each with the sentence that retells it."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from unseen.qbot.lexicon import Lexicon, Verb

_RESIDENT = "the resident"
_UNNAMED = "<unnamed>"  # the resident if anything shows that it is they, or else someone
_OPENERS = (
    *["What happened?"] * 5,
    "What were you doing?",
    "What were you doing there?",
    *["What were you doing at the beginning?"] * 2,
    "What was going on?",
    "Did anything happen?",
    "How did it start?",
    "What did you do?",
    "",
)
_FOLLOW_UPS = {
    "What happened next?": "and then",
    "What did {you} do next?": "and then",
    "What did {you} do after that?": "and then",
    "And then what happened?": "and then",
    "What did {you} do after {doing}?": "and then",
    "How did it end?": "and then",
    "What did {you} do at the end?": "and then",
    "What else did {you} do?": "and",
    "Did {you} do anything else?": "and",
    "What were {you} doing?": "and",
    "What did {you} do afterwards?": "and then",
    "What were {you} doing at the end?": "and then",
    "What else happened?": "and",
    "What was it?": "and",
    "Was there anything else?": "and",
    "Did {you} do anything else in the room?": "and",
    "What did {you} do while sitting?": "and",
    "What else did {you} do in the kitchen?": "and",
    "What were {you} doing at the beginning?": ". at first ,",
    "Why?": "and",
    "": "and",
    "How did it start?": ". at first ,",
    "What did {you} do first?": ". at first ,",
    "What did {you} do before {doing}?": ". earlier ,",
}
_LINKS = (*["and"] * 5, *[","] * 2, *["then"] * 2, "and then", ".", ".")
_SUBORDINATE = ("because", "so", "but", "while", "when", "after", "before")


@dataclass(frozen=True)
class Actor:
    typed: str
    told: str
    own: str = "their"
    plural: bool = False


_ME = Actor("I", _RESIDENT, "my")


@dataclass
class Story:
    """One dialog as it grows."""

    actor: Actor
    turns: list[tuple[str, str]] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    subject: str = ""
    chained: int = 0

    def tell(self, subject: str, predicate: str, link: str, named: bool = True) -> None:
        """Add a clause, leaving out a subject that the sentence already has.

        A subject that was not `named` again is not repeated, unless it is the resident.
        """
        same = subject == self.subject or {subject, self.subject} == {_RESIDENT, _UNNAMED}
        if not self.words:
            lead = [subject]
        elif link in _SUBORDINATE:
            lead = [link, "they" if same and subject in (_RESIDENT, _UNNAMED) else subject]
            if lead[1] == "they":
                predicate = _plural(predicate)
        elif link.startswith(".") and link != ".":
            lead, self.chained = [link, subject], 0
        elif same and self.chained < 4:
            lead = ["and then" if "then" in link else "and"]
        elif self.chained < 2 and link != ".":
            lead = [", and then" if "then" in link else ", and", subject]
        else:
            lead, self.chained = [". then" if "then" in link else ".", subject], 0
        if (
            self.words
            and not named
            and lead[-1] == subject
            and subject not in (_RESIDENT, _UNNAMED)
        ):
            lead[-1], predicate = "they", _plural(predicate)
        self.words += [*lead, predicate]
        self.subject = subject
        self.chained += 1

    def sentence(self) -> str:
        typed = " ".join(" ".join(turn) for turn in self.turns).lower()
        is_resident = re.search(r"\b(i|my|me|you|im)\b", typed)
        return " ".join([*self.words, "."]).replace(
            _UNNAMED, _RESIDENT if is_resident else "someone"
        )


def home_life() -> dict[str, list[str]]:
    lists = yaml.safe_load(Path(__file__).with_name("home_life.yaml").read_bytes())
    return {name: text.split(", ") for name, text in lists.items()}


class Residents:
    def __init__(self, lexicon: Lexicon, phrases: Sequence[str], nouns: Sequence[str]) -> None:
        """`phrases` are more activities, and `nouns` are swapped in as rare words."""
        self._lexicon, self._phrases, self._nouns = lexicon, phrases, nouns
        self._lists = home_life()
        self._rng = random.Random()

    def dialog(self, rng: random.Random) -> tuple[list[tuple[str, str]], str]:
        self._rng = rng
        story = Story(_ME if rng.random() < 0.62 else self._someone_else())
        for _ in range(rng.choices([1, 2, 3, 4], [4, 3, 2.5, 0.7])[0]):
            moves: list[Callable[[Story], None]] = [self._account, self._yes, self._fragment]
            rng.choices(moves, [6, 1.3, 2] if story.turns else [10, 1, 1.2])[0](story)
        return story.turns, story.sentence()

    def _pick(self, name: str) -> str:
        return self._rng.choice(self._lists[name])

    def _chance(self, share: float) -> bool:
        return self._rng.random() < share

    def _name(self) -> str:
        if self._chance(0.5):
            return self._pick("names")
        return (self._made_up_word() if self._chance(0.7) else self._rare_noun()).capitalize()

    def _made_up_word(self) -> str:
        choice = self._rng.choice
        syllables = (choice("bdfghjklmnprstvwyz") + choice("aeiou") for _ in range(choice([2, 3])))
        return "".join(syllables) + choice(["", "", "n", "sh", "k", "l"])

    def _rare_noun(self) -> str:
        return self._rng.choice(self._nouns)

    def _someone_else(self) -> Actor:
        own = self._rng.choice(["her", "his"])
        name, relative, other = self._name(), self._pick("relatives"), self._pick("others")
        own = {"he": "his", "she": "her"}.get(other, own)
        friend, pair = self._name(), f"{relative} and {own} {self._pick('relatives')}"
        actors = {
            Actor(name, name, own): 6,
            Actor(f"my {relative}", f"{_RESIDENT} 's {relative}", own): 5,
            Actor(f"our {relative} {name}", f"{_RESIDENT} 's {relative} {name}", own): 0.7,
            Actor(other, other, own): 5,
            Actor(f"{name}'s {relative}", f"{name} 's {relative}", own): 0.5,
            Actor("we", f"{_RESIDENT} and others", "our", True): 1.5,
            Actor(f"{name} and I", f"{name} and {_RESIDENT}", "our", True): 0.6,
            Actor(f"me and {name}", f"{_RESIDENT} and {name}", "our", True): 0.6,
            Actor(f"{name} and {friend}", f"{name} and {friend}", "their", True): 0.6,
            Actor(f"my {pair}", f"{_RESIDENT} 's {pair}", "their", True): 0.6,
            Actor("the kids", "the kids", "their", True): 0.6,
        }
        if self._chance(0.04):
            return Actor(noun := self._rng.choice(["cat", "dog", "baby", "plumber"]), f"the {noun}")
        return self._rng.choices(list(actors), list(actors.values()))[0]

    def _activity(self, actor: Actor) -> tuple[Verb, str]:
        """A verb and the rest of its phrase, as typed."""
        while True:
            phrase = (
                self._pick("activities") if self._chance(0.65) else self._rng.choice(self._phrases)
            )
            base, _, rest = phrase.partition(" ")
            verb = self._lexicon.verb(base)
            if (
                verb
                and verb.base == base
                and not (actor.own in ("my", "our") and _mentions_me(rest))
            ):
                break
        if self._chance(0.2):
            rare = self._rng.choice([self._rare_noun, self._made_up_word, self._name])()
            rest = re.sub(r"\b(the|some|~) \w+$", rf"\1 {rare}", rest) if rare.islower() else rare
        if self._chance(0.06):
            amount = self._rng.choice(["two", "a few", str(self._rng.randrange(2, 200))])
            rest = re.sub(r"\b(the|some|~) (?=\w+s$)", f"{amount} ", rest)
        if self._chance(0.15):
            rest += " " + self._pick("details").format(name=self._name())
        return verb, rest.replace("~", actor.own).strip()

    def _predicate(self, actor: Actor, has_subject: bool) -> tuple[str, str]:
        """As typed, and as retold."""
        if actor is _ME and self._chance(0.15):
            state = self._pick("states").replace("~", "my")
            if has_subject or not state.startswith("am"):
                return state, _retold(self._third_person(state), actor)
        verb, rest = self._activity(actor)
        was, now = ("were", "are") if actor.plural else ("was", "is")
        tenses: dict[tuple[str, str], float] = {
            (verb.past, verb.past): 12,
            (f"{was} {verb.gerund}", f"{was} {verb.gerund}"): 3,
        }
        if has_subject:
            tenses[f"{'am' if actor is _ME else now} {verb.gerund}", f"{now} {verb.gerund}"] = 1
            has = "have" if actor.plural else "has"
            typed_has = "have" if actor is _ME else has
            tenses[f"{typed_has} {verb.participle}", f"{has} {verb.participle}"] = 0.4
            if actor.typed.lower() not in ("i", "we", "he", "she"):
                tenses[verb.gerund, f"{was} {verb.gerund}"] = 1.5
            if not actor.plural:
                tenses[verb.base if actor is _ME else verb.present, verb.present] = 1.2
        else:
            tenses[verb.gerund, f"{was} {verb.gerund}"] = 4
        typed, told = self._rng.choices(list(tenses), list(tenses.values()))[0]
        typed_rest = rest
        if self._chance(0.12):
            typed_rest = re.sub(r"\bthe ", "", rest, count=1)
        if self._chance(0.06) and (long := re.findall(r"\b[a-z]{5,}\b", rest)):
            word = self._rng.choice(long)
            cut = self._rng.randrange(1, len(word) - 1)
            slip = word[:cut] + self._rng.choice(["", word[cut] * 2]) + word[cut + 1 :]
            rest, typed_rest = rest.replace(word, slip), typed_rest.replace(word, slip)
        return f"{typed} {typed_rest}".strip(), f"{told} {_retold(rest, actor)}".strip()

    def _third_person(self, state: str) -> str:
        first, _, rest = state.partition(" ")
        verb = self._lexicon.verb(first)
        if first in ("feel", "need", "have", "think") and verb:
            return f"{verb.present} {rest}"
        return f"is {rest}" if first == "am" else state

    def _you(self, story: Story) -> str:
        return "you" if story.actor.own in ("my", "our") else "they"

    def _account(self, story: Story) -> None:
        question, link = self._rng.choice(_OPENERS), "and"
        if story.turns:
            question, link = self._rng.choice(list(_FOLLOW_UPS.items()))
            verb, rest = self._activity(_ME)
            question = question.format(you=self._you(story), doing=f"{verb.gerund} {rest}")
        typed = []
        for position in range(self._rng.choices([1, 2, 3, 5], [6, 3, 1, 0.3])[0]):
            if position:
                link = self._rng.choice(_SUBORDINATE if self._chance(0.22) else _LINKS)
                typed.append(link)
            typed.append(self._clause(story, link, bool(position), "you" in question))
        yes = "yes, " if question.startswith(("Did", "Was")) and self._chance(0.6) else ""
        story.turns.append((question, yes + " ".join(typed)))

    def _clause(self, story: Story, link: str, continues: bool, asked_of_you: bool) -> str:
        if self._chance(0.25 if link in _SUBORDINATE else 0.07):
            happening = self._pick("happenings")
            story.tell(_retold(happening, None), "", link)
            return happening
        actor = story.actor
        if story.words and self._chance(0.12):
            actor = story.actor = self._someone_else() if actor is _ME else _ME
        is_current = story.subject in (actor.told, _UNNAMED if actor is _ME else None)
        may_omit = is_current or (
            actor is _ME and (not story.words or (asked_of_you and not continues))
        )
        if may_omit and link not in _SUBORDINATE and self._chance(0.75 if story.words else 0.45):
            typed, told = self._predicate(actor, has_subject=False)
            story.tell(story.subject if is_current else _UNNAMED, told, link, named=False)
            return typed
        if is_current and actor.own in ("his", "her"):
            pronoun = "he" if actor.own == "his" else "she"
            actor = story.actor = Actor(pronoun, pronoun, actor.own)
        typed, told = self._predicate(actor, has_subject=True)
        story.tell(actor.told, told, link)
        return f"{actor.typed} {typed}"

    def _asked_subject(self, story: Story) -> tuple[str, str]:
        """How a question names the actor, and how the sentence does."""
        if self._you(story) == "you" or not story.words:
            story.actor = story.actor if story.words else _ME
            return "you", story.actor.told
        return "they", story.actor.told

    def _yes(self, story: Story) -> None:
        asked, told = self._asked_subject(story)
        if self._chance(0.25):
            story.actor = Actor(
                name := self._rng.choice([self._name(), self._pick("others")]), name
            )
            asked = told = name
        verb, rest = self._activity(story.actor)
        was = "were" if story.actor.plural else "was"
        were = "Were" if asked in ("you", "they") else "Was"
        said, rest = _retold(rest, story.actor), re.sub(r"\b(my|our)\b", "your", rest)
        state = self._rng.choice(["open", "locked", "on", "off", "broken", "wet", "empty"])
        thing = self._rng.choice(["door", "oven", "window", "light", self._rare_noun()])
        options = {
            (f"Did {asked} {verb.base} {rest}?", told, f"{verb.past} {said}"): 7,
            (f"{were} {asked} {verb.gerund} {rest}?", told, f"{was} {verb.gerund} {said}"): 2,
            (f"Did {asked} eat or drink anything?", told, "ate or drank something"): 0.5,
            (f"Did {asked} pick anything up?", told, "picked something up"): 0.5,
            (f"Did {asked} put anything down?", told, "put something down"): 0.3,
            (f"{were} {asked} holding anything?", told, f"{was} holding something"): 0.5,
            ("Did someone fall?", "someone", "fell"): 0.7,
            ("Was anyone else there?", "someone else", "was there"): 0.4,
            ("Was anyone else in the room?", "someone else", "was in the room"): 0.4,
            (f"Did {asked} put anything away?", told, "put something away"): 0.3,
            (f"Did {asked} take anything out?", told, "took something out"): 0.3,
            (f"Did {asked} leave the room at the end?", told, "left the room at the end"): 0.4,
            (
                f"Did {asked} do anything else in the room?",
                told,
                "did something else in the room",
            ): 0.4,
            (f"Was the {thing} {state}?", f"the {thing}", f"was {state}"): 0.7,
        }
        question, subject, predicate = self._rng.choices(list(options), list(options.values()))[0]
        story.tell(subject, predicate, "and", named=asked != "they" or subject != told)
        answer = "yes"
        if self._chance(0.25):
            link = self._rng.choice([",", "and", "but", "because"])
            answer += f" {link} " + self._clause(story, link, True, False)
        story.turns.append((question, answer))
        if answer == "yes" and "anything" in question and self._chance(0.6):
            thing = self._pick("foods" if "eat" in question else "objects")
            story.tell("it", f"was {_retold(thing, None)}", "and")
            story.turns.append(("What was it?", thing))

    def _fragment(self, story: Story) -> None:
        you, told = self._asked_subject(story)
        was = "were" if story.actor.plural else "was"
        thing, food, chore, room, store = (
            self._rare_noun() if self._chance(0.1) else self._pick(name)
            for name in ("objects", "foods", "chores", "rooms", "stores")
        )
        other = self._someone_else()
        they_were = "were" if other.plural else "was"
        yes, the = self._rng.choice(["", "yes, ", "yes "]), self._rng.choice(["", "the "])
        in_the, to_the, from_the = (
            self._rng.choice([the, f"{w} the "]) for w in ("in", "to", "from")
        )
        verb, _ = self._activity(_ME)
        count = self._rng.choice(["two", "three", "2", "four"])
        posture = self._rng.choice(["sitting", "standing"])
        away = self._rng.choice(["outside", "upstairs", "out", "to bed", "to work", "home"])
        options = [
            (f"Were {you} holding anything?", yes + thing, told, f"{was} holding {thing}"),
            (f"Did {you} pick anything up?", yes + thing, told, f"picked up {thing}"),
            (f"Did {you} put anything down?", yes + thing, told, f"put down {thing}"),
            (f"Did {you} put anything away?", yes + thing, told, f"put away {thing}"),
            (f"Did {you} take anything out?", yes + thing, told, f"took out {thing}"),
            (
                f"Were {you} cleaning anything?",
                f"{yes}the {store}",
                told,
                f"{was} cleaning the {store}",
            ),
            (f"Were {you} looking at anything?", yes + thing, told, f"{was} looking at {thing}"),
            (f"What were {you} doing at the beginning?", chore, told, f"{was} doing {chore}"),
            (f"What were {you} doing there?", chore, told, f"{was} doing {chore}"),
            (
                "Was anyone else in the room?",
                yes + other.typed,
                other.told,
                f"{they_were} in the room",
            ),
            (f"Did {you} eat or drink anything?", yes + food, told, f"had {food}"),
            (f"What did {you} {self._rng.choice(['eat', 'have'])}?", food, told, None),
            (f"What did {you} {verb.base}?", thing, told, f"{verb.past} {thing}"),
            (f"What were {you} {verb.gerund}?", thing, told, f"{was} {verb.gerund} {thing}"),
            (f"What were {you} looking at?", thing, told, f"{was} looking at {thing}"),
            (f"What were {you} doing?", chore, told, f"{was} doing {chore}"),
            (f"What else did {you} do?", chore, told, f"did {chore}"),
            (f"Where did {you} go?", to_the + room, told, f"went to the {room}"),
            (f"Where did {you} go?", away, told, f"went {away}"),
            (
                f"Where did {you} get the cup?",
                from_the + store,
                told,
                f"got the cup from the {store}",
            ),
            (f"Were {you} sitting or standing?", posture, told, f"{was} {posture}"),
            ("How many people were there?", count, f"{count} people", "were there"),
            ("How many people were there?", "one", "one person", "was there"),
            ("How many people were there?", "me", _RESIDENT, "was there"),
            ("Was anyone else there?", yes + other.typed, other.told, f"{they_were} there"),
            ("What happened?", self._rng.choice([other.typed, food, chore, "me"]), "it", None),
            ("What was going on?", self._rng.choice([other.typed, food, chore]), "it", None),
            *[(f"What room were {you} in?", in_the + room, told, f"{was} in the {room}")] * 3,
            *[("Where did this happen?", in_the + room, "it", f"was in the {room}")] * 2,
        ]
        question, answer, subject, predicate = self._rng.choice(options)
        if predicate is None:
            predicate = (
                f"{'was' if subject == 'it' else 'ate' if 'eat' in question else 'had'} {answer}"
            )
        if predicate.endswith(f"in the {room}") and story.words:
            is_simple = len(story.turns) == 1 and not re.search(r"\b(in|to)\b", story.words[-1])
            story.words.append(f"in the {room}" if is_simple else f". it was in the {room}")
            story.subject = story.subject if is_simple else "it"
        else:
            predicate = _retold(predicate, story.actor if subject == told else None)
            story.tell(subject, predicate, "and", named=subject != told)
        story.turns.append((question, answer))


def _mentions_me(text: str) -> bool:
    return bool(re.search(r"\b(me|my)\b", text))


def _retold(text: str, actor: Actor | None) -> str:
    """First-person words in the third person, given whose sentence it is."""
    own = "their" if actor and actor.own in ("my", "our") else f"{_RESIDENT} 's"
    return re.sub(r"\bme\b", _RESIDENT, re.sub(r"\b(my|our)\b", own, text))


def _plural(predicate: str) -> str:
    first, _, rest = predicate.partition(" ")
    agreeing = {"was": "were", "is": "are", "has": "have", "does": "do", "goes": "go"}
    return f"{agreeing.get(first, re.sub(r'(?<!s)s$', '', first))} {rest}"
