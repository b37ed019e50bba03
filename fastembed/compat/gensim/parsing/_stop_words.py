"""The words that gensim's filters drop, since other words would give a program other topics.

Most are from the stop list of the University of Glasgow's information retrieval group.
"""

from .... import ENGLISH_STOP_WORDS

_ADDED = """afterwards alone amongst amoungst amount anyhow anyway anywhere back became become
    becomes becoming beforehand bill bottom call cant co computer con couldnt cry de describe detail
    didn doesn don done due eg eight eleven elsewhere empty etc everywhere fifteen fifty fill find
    fire first five former formerly forty found four front full further get give go hasnt hereafter
    hereby herein hereupon hundred ie inc interest keep kg km last latter latterly ltd made make
    meanwhile mill moreover mostly move name namely nevertheless next nine noone nowhere part please
    put re really regarding say see seem seemed seeming seems serious show side sincere six sixty
    somehow sometime somewhere system take ten thence thereafter thereby therein thereupon thick
    thin third three thru together top twelve twenty two un used using various well whence
    whereafter whereby wherein whereupon whither whole"""
_KEPT = """anybody despite everybody having inside instead near ought outside shall somebody theirs
    whichever"""

_FUNCTION_WORDS = frozenset(word for word in ENGLISH_STOP_WORDS if word.isalpha())
STOPWORDS = _FUNCTION_WORDS.difference(_KEPT.split()).union(_ADDED.split())
