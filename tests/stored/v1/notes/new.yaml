note_id: new
status: draft
links: [http://example.com/b]
evidence: Seen once
