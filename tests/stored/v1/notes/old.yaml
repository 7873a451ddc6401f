note_id: old
status: published
links: [http://example.com/a]
evidence: See TICKET-1234; the password is Vq7#kLm2pZx9
reviewedBy: security
