# One node. Add servers and policies here or in the console; edits apply while it runs.
listen: 0.0.0.0:8750
publicUrl: ${TOOLGATE_PUBLIC_URL:-http://localhost:8750}
dataDir: /var/lib/toolgate
