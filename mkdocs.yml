site_name: fastembed
site_description: Word vectors, document vectors, topics and labels from text
site_dir: build/site
use_directory_urls: false # so that the pages also work when opened as files
extra_css: [site.css]
hooks: [tools/navigation.py]

theme:
  name: material
  font: false # the site loads nothing from elsewhere
  features: [content.code.copy, navigation.footer, navigation.sections, navigation.tabs, search.share]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default }
    - { media: "(prefers-color-scheme: dark)", scheme: slate }

plugins:
  - search:
      separator: '[\s\-.,:=()\[\]"`/]+'

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

# With --strict, each of these fails the build.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
