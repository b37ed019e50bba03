"""gensim's dictionaries and files of counts."""
