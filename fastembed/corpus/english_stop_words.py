"""English function words. No content word is among them, so that no topic is lost."""

_BY_CLASS = {
    "determiners": """a all an another any both each either enough every few least less many more
        most much neither no none other others own same several some such that the these this
        those""",
    "pronouns": """anybody anyone anything everybody everyone everything he her hers herself him
        himself his i it its itself me mine my myself nobody nothing one our ours ourselves she
        somebody someone something their theirs them themselves they us we what whatever which
        whichever who whoever whom whose you your yours yourself yourselves""",
    "prepositions": """about above across after against along among around as at before behind
        below beside besides between beyond by despite down during except for from in inside into
        near of off on onto out outside over per since through throughout to toward towards under
        until up upon via with within without""",
    "conjunctions": """although and because but if nor or so than though unless when whenever where
        whereas wherever whether while yet""",
    "auxiliaries": """am are be been being can cannot could did do does doing had has have having
        is may might must ought shall should was were will would""",
    "adverbs": """again almost already also always else even ever hence here how however indeed
        instead just never not now often once only otherwise perhaps quite rather sometimes still
        then there therefore thus too very why""",
    "contractions": """aren't can't couldn't didn't doesn't don't hadn't hasn't haven't he'd he'll
        he's here's i'd i'll i'm i've isn't it'll it's let's mustn't she'd she'll she's shouldn't
        that's there's they'd they'll they're they've wasn't we'd we'll we're we've weren't what's
        who's won't wouldn't you'd you'll you're you've""",
}

ENGLISH_STOP_WORDS = frozenset(word for words in _BY_CLASS.values() for word in words.split())
